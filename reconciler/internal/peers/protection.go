package peers

import "slices"

// This file lets one member's protection of an owner hold for all. A member that only observes protects for no other.

// IsProtectable reports whether any member can put off this member's teardown.
func (m *Member) IsProtectable() bool {
	return slices.ContainsFunc(m.members(), func(other *Member) bool { return other.MayProtect && (other == m || !other.ObserveOnly) })
}

// Protection returns the reason for which this member puts off its teardown, or "".
func (v *View) Protection() string {
	for _, p := range v.all {
		if p.Protection != "" && (p == v.self || !p.ObserveOnly) && (p.Handles || v.tearsDown(p)) && v.TearsDown() {
			return p.Protection
		}
	}
	return ""
}
