package descriptor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/deploykit/deploykit/component"
)

// maxVersionLength lets a version be a label's value.
const maxVersionLength = 63

// Version is major[.minor[.patch[.nano]]][-extra], all integers. It is not semver: 1.2.3-4 comes after 1.2.3.
// The zero value stands for no version, and prints as "".
type Version struct {
	parts [5]uint64
	text  string
}

// ParseVersion reads a version. Missing parts count as zero.
func ParseVersion(s string) (Version, error) {
	if len(s) > maxVersionLength {
		return Version{}, component.Terminal(fmt.Errorf("a version has at most %d characters", maxVersionLength))
	}
	malformed := component.Terminal(fmt.Errorf("%q is not a version: expected major[.minor[.patch[.nano]]][-extra], all integers", s))
	main, extra, hasExtra := strings.Cut(s, "-")
	given := strings.Split(main, ".")
	parts := []string{"0", "0", "0", "0", "0"}
	if len(given) >= len(parts) {
		return Version{}, malformed
	}
	copy(parts, given)
	if hasExtra {
		parts[len(parts)-1] = extra
	}
	v := Version{text: s}
	for i, part := range parts {
		var err error
		if v.parts[i], err = strconv.ParseUint(part, 10, 64); err != nil {
			return Version{}, malformed
		}
	}
	return v, nil
}

// Compare returns -1 if v comes before other, 1 if it comes after, and 0 if they are equal, as 1.2 and 1.2.0 are.
func (v Version) Compare(other Version) int { return slices.Compare(v.parts[:], other.parts[:]) }

// String returns the version as it was written, which is the image's tag.
func (v Version) String() string { return v.text }

// IsZero reports whether v stands for no version.
func (v Version) IsZero() bool { return v.text == "" }

// Constraint is a condition on a version. The zero value allows any.
type Constraint struct {
	operator string
	version  Version
}

// ParseConstraint reads one of =, ==, <, <=, > and >= followed by a version. A bare version means equal,
// and the empty string means any.
func ParseConstraint(s string) (Constraint, error) {
	if s = strings.TrimSpace(s); s == "" {
		return Constraint{}, nil
	}
	rest := strings.TrimLeft(s, "<=>")
	operator := s[:len(s)-len(rest)]
	if !slices.Contains([]string{"", "=", "==", "<", "<=", ">", ">="}, operator) {
		return Constraint{}, component.Terminal(fmt.Errorf("%.10q is not one of =, ==, <, <=, > and >=", operator))
	}
	version, err := ParseVersion(strings.TrimSpace(rest))
	if err != nil {
		return Constraint{}, err
	}
	return Constraint{operator: operator, version: version}, nil
}

// Allows reports whether v meets the constraint.
func (c Constraint) Allows(v Version) bool {
	switch order := v.Compare(c.version); {
	case c.version.IsZero():
		return true
	case order < 0:
		return strings.Contains(c.operator, "<")
	case order > 0:
		return strings.Contains(c.operator, ">")
	default:
		return c.operator != "<" && c.operator != ">"
	}
}

// Forbids reports whether the constraint is "<0", which no version meets.
func (c Constraint) Forbids() bool { return c.operator == "<" && c.version.Compare(Version{}) == 0 }

// String returns the constraint in the form that [ParseConstraint] reads.
func (c Constraint) String() string { return c.operator + c.version.text }
