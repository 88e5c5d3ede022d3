// Package names derives stable names. What it returns is stored in clusters, so it must never change.
package names

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

const suffixLength = 8

var (
	validLabel = regexp.MustCompile(`^[a-z]([-a-z0-9]*[a-z0-9])?$`)
	invalidRun = regexp.MustCompile(`[^-a-z0-9]+`)
)

// Digest returns 32 hexadecimal digits that identify parts.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// Label returns name if it is a DNS label of at most limit characters that starts with a letter.
// Otherwise it returns such a label, made of what fits of name and a digest of all of it.
func Label(name string, limit int) string {
	if len(name) <= limit && validLabel.MatchString(name) {
		return name
	}
	return Unique(name, Digest(name)[:suffixLength], limit)
}

// Unique returns a DNS label of at most limit characters: what fits of stem, and all of suffix.
func Unique(stem, suffix string, limit int) string {
	if strings.Trim(stem, "-abcdefghijklmnopqrstuvwxyz0123456789") != "" { // The pattern is slow, and most stems are valid.
		stem = invalidRun.ReplaceAllString(strings.ToLower(stem), "-")
	}
	if stem == "" || stem[0] < 'a' {
		stem = "x" + stem
	}
	stem = stem[:min(len(stem), limit-len(suffix)-1)]
	return strings.TrimRight(stem, "-") + "-" + suffix
}

// Component returns the name of a built-in component. The scope's own namespace is left out, so that the
// name is the same after a migration to another.
func Component(kind, scopeNamespace, namespace, name string) string {
	if namespace == "" || namespace == scopeNamespace {
		return kind + "/" + name
	}
	return kind + "/" + namespace + "/" + name
}
