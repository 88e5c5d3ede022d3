package operatortest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func threeSpecsAndAnInvalid() *lab {
	return &lab{hasMembers: true, subject: &subject{valid: 3, specs: make([]*unstructured.Unstructured, 4)}}
}

func TestASequenceIsReadAsItWasPrinted(t *testing.T) {
	l := threeSpecsAndAnInvalid()
	for n := range 200 {
		text := l.random(n).String()
		read, err := l.parse(text)
		require.NoError(t, err)
		assert.Equal(t, text, read.String())
	}
	assert.Equal(t, l.random(1), threeSpecsAndAnInvalid().random(1))
	assert.NotEqual(t, l.random(1), l.random(2))
}

func TestABadSequenceIsRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"apply:0 reboot":          "unknown action",
		"apply:0/fire:1":          "unknown action or fault",
		"apply:3":                 "a spec that the subject lacks",
		"invalid:1":               "a spec that the subject lacks",
		"apply:0/crash-after:0":   "is no step",
		"apply:0/crash-after:3-2": "ends before it begins",
		"delete":                  "creates no owner",
		" ":                       "creates no owner",
	} {
		_, err := threeSpecsAndAnInvalid().parse(text)
		assert.ErrorContains(t, err, cause, text)
	}
}

func TestSimplerSequencesHalveTheFaults(t *testing.T) {
	var texts []string
	for _, q := range simpler([]playedStep{{step: do(apply, 0)}, {step: do(deleteOwner, 0).with(crashAfter, everyWrite), writes: 5}}) {
		texts = append(texts, q.String())
	}
	assert.Equal(t, []string{"apply:0", "delete/crash-after:1-", "apply:0 delete", "apply:0 delete/crash-after:1-3", "apply:0 delete/crash-after:4-5"}, texts)
}
