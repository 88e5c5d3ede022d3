package operators_test

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/deploytest/operatortest"
)

// described returns an operator from settings as a failure prints them. A later spec names only what it changes.
func described(code string, specs ...string) *operator {
	parse := func(text string) map[string]string {
		settings := map[string]string{}
		for word := range strings.FieldsSeq(text) {
			name, value, _ := strings.Cut(word, "=")
			settings[name] = value
		}
		return settings
	}
	op := &operator{code: parse("controllers=1 " + code), buckets: sets.New[string]()}
	for i := range specs {
		op.specs = append(op.specs, &owner{Spec: parse(strings.Join(specs[:i+1], " ") + " revision=" + three[i])})
	}
	op.features = slices.DeleteFunc(slices.Clone(features), func(f feature) bool { return op.specs[0].Spec[f.name+".state"] == "" })
	return op
}

// The seeds change with the generator, so what an operator has found stands here in full.
func TestWhatRandomOperatorsHaveFound(t *testing.T) {
	startStandIns(t)
	for name, c := range map[string]struct {
		op       *operator
		sequence string
	}{
		"a restart into a stale view neither goes back to an earlier spec nor revives a deleted owner": {
			described("", "parts.state=on parts.x=p parts.value=1", "parts.x= parts.y=p"), "apply:0 apply:1/stale:4 delete/stale:4",
		},
		"what a foreground deletion has taken does not come back": {
			described("", "parts.state=on parts.x=p parts.value=1"), "apply:0 delete-foreground/unseen apply:0 delete-foreground/unseen",
		},
		"a backup entry becomes ready although the operator's clock is ahead": {
			described("backups.kind=core", "backups.state=on backups.token=1", "backups.token=2"), "apply:0 hours:1 apply:1",
		},
		"a deletion does not wait for a backup entry that has just left the graph": {
			described("backups.kind=extension", "backups.state=on backups.token=1", "backups.state=absent"), "apply:0 apply:1/down delete",
		},
		"an application does not migrate with a version that its destination would refuse": {
			described("", "wiki.state=on wiki.version=1 wiki.value=1", "wiki.version=2"), "apply:0 apply:1/down migrate",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			subject := c.op.subject()
			subject.Sequence = c.sequence
			operatortest.Run(t, cp, subject)
		})
	}
}
