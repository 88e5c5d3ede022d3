package etcdbackup

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// withFlags returns command with flags in place of those that have the same names.
func withFlags(command, flags []string) []string {
	return append(slices.DeleteFunc(command, func(word string) bool { return hasFlag(flags, flagName(word)) }), flags...)
}

func hasFlag(flags []string, name string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return flagName(flag) == name })
}

func flagName(flag string) string {
	name, _, _ := strings.Cut(flag, "=")
	return name
}

// flagValue returns the last value that a container gives a flag, as one word or two. It is empty if there is none.
func flagValue(c *corev1.Container, name string) (value string) {
	words := slices.Concat(c.Command, c.Args)
	for i, word := range words {
		if rest, found := strings.CutPrefix(word, name+"="); found {
			value = rest
		} else if word == name && i+1 < len(words) {
			value = words[i+1]
		}
	}
	return value
}
