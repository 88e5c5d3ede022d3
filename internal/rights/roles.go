package rights

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func inRole(role node) *WideningError {
	former := asList(role.at("rules").before)
	return cmp.Or(
		role.at("aggregationRule").set("takes the rules of other roles"),
		first(role.at("rules").items(""), func(rule node) *WideningError {
			return rule.widensIf(!isGranted(rule.after, former), "grants more than the role did")
		}),
	)
}

func inBinding(binding node) *WideningError {
	subjects := binding.at("subjects")
	subjects.before, subjects.after = identities(subjects.before), identities(subjects.after)
	return cmp.Or(binding.at("roleRef").changed("binds another role"), subjects.added("binds the role to someone else"))
}

// identities leaves out the API group, which follows from the kind.
func identities(subjects any) (all []any) {
	for _, subject := range asList(subjects) {
		all = append(all, [...]string{textAt(subject, "kind"), textAt(subject, "namespace"), textAt(subject, "name")})
	}
	return all
}

// isGranted reports whether the rules, taken together, allow every request that rule does.
func isGranted(rule any, rules []any) bool {
	return (isEmpty(valueAt(rule, "nonResourceURLs")) || isGrantedIn(rule, rules, "nonResourceURLs", "verbs")) &&
		(isEmpty(valueAt(rule, "resources")) || isGrantedIn(rule, rules, "apiGroups", "resources", "resourceNames", "verbs"))
}

// isGrantedIn narrows the rules down by one list after the other. Values that leave the same rules are tried only
// once, so that long lists do not multiply.
func isGrantedIn(rule any, rules []any, lists ...string) bool {
	if len(lists) == 0 || len(rules) == 0 {
		return len(rules) > 0
	}
	list, tried := lists[0], map[string]bool{}
	values := asList(valueAt(rule, list))
	if list == "resourceNames" && len(values) == 0 {
		values = []any{nil} // Any name.
	}
	for _, value := range values {
		var left []any
		var positions []int
		for i, other := range rules {
			if allows(list, asList(valueAt(other, list)), value) {
				left, positions = append(left, other), append(positions, i)
			}
		}
		key := fmt.Sprint(positions)
		if !tried[key] && !isGrantedIn(rule, left, lists[1:]...) {
			return false
		}
		tried[key] = true
	}
	return true
}

// allows reports whether the items of a rule's list cover value, as the RBAC authorizer reads them.
func allows(list string, items []any, value any) bool {
	if list == "resourceNames" {
		return len(items) == 0 || contains(items, value)
	}
	wanted := textAt(value)
	_, subresource, hasSubresource := strings.Cut(wanted, "/")
	return slices.ContainsFunc(items, func(item any) bool {
		text := textAt(item)
		prefix, isPattern := strings.CutSuffix(text, "*")
		return text == "*" || text == wanted ||
			list == "resources" && hasSubresource && text == "*/"+subresource ||
			list == "nonResourceURLs" && isPattern && strings.HasPrefix(wanted, prefix)
	})
}
