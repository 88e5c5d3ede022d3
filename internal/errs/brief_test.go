package errs_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/internal/errs"
)

func TestText(t *testing.T) {
	long := strings.Repeat("x", 500) + "\n"
	dump := strings.Repeat(`"a: }": [1], `, 20)
	for text, want := range map[string]string{
		`spec.port: Invalid value: 70000: too large`:                          `spec.port: Invalid value: 70000: too large`,
		`spec.template: Invalid value: {` + dump + `}: field is immutable`:    `spec.template: field is immutable`,
		`[a: Invalid value: core.Pod{` + dump + `}: no, b: Invalid value: 1]`: `[a: no, b: Invalid value: 1]`,
		strings.Repeat("line\n", 30) + "last":                                 strings.Repeat("line\n", 20) + "(and 11 more lines)",
		strings.Repeat(long, 5) + "last":                                      strings.Repeat(long, 3) + "(and 3 more lines)",
		"start" + strings.Repeat("é", 1000) + "end":                           "start" + strings.Repeat("é", 146) + " … " + strings.Repeat("é", 147) + "end",
	} {
		assert.Equal(t, want, errs.BriefText(text))
		assert.Equal(t, want, errs.BriefText(want), "abridging twice changes nothing")
	}
	whole := errors.New(strings.Repeat(long, 10))
	assert.ErrorIs(t, errs.Brief(whole), whole)
}
