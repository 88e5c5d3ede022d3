package restarts

import (
	"regexp"
	"slices"
	"strings"
)

// maxHeldNoted keeps the note within its size. Further changes are noted once these are approved.
const maxHeldNoted = 10

var heldLine = regexp.MustCompile(`^(\w+) ([[:print:]]+)$`)

// Held is a line of [stored.HeldRestartsNote].
type Held struct{ ID, Object string }

// formatHeld prefers the changes that are not approved yet, so that each gets a line before the window opens.
func formatHeld(held []Held, approved []string) string {
	var open, others []string
	for _, h := range held {
		if line := h.ID + " " + h.Object; slices.Contains(approved, h.ID) {
			others = append(others, line)
		} else {
			open = append(open, line)
		}
	}
	slices.Sort(open)
	slices.Sort(others)
	lines := slices.Compact(slices.Concat(open, others))
	lines = lines[:min(len(lines), maxHeldNoted)]
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// ParseHeld reads [stored.HeldRestartsNote], without the lines that no gate has written.
func ParseHeld(note string) (held []Held) {
	for line := range strings.Lines(note) {
		if parts := heldLine.FindStringSubmatch(strings.TrimSpace(line)); parts != nil {
			held = append(held, Held{parts[1], parts[2]})
		}
	}
	return held
}
