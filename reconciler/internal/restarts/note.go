package restarts

import (
	"slices"
	"strings"
)

// maxHeldNoted keeps the note within its size. Further changes are noted once these have gone.
const maxHeldNoted = 10

// Held is a line of [stored.HeldRestartsNote].
type Held struct{ ID, Object string }

func formatHeld(held []Held) string {
	var lines []string
	for _, h := range held {
		lines = append(lines, h.ID+" "+h.Object)
	}
	slices.Sort(lines)
	lines = slices.Compact(lines)
	return strings.Join(lines[:min(len(lines), maxHeldNoted)], "\n")
}

// ParseHeld reads [stored.HeldRestartsNote].
func ParseHeld(note string) (held []Held) {
	for line := range strings.Lines(note) {
		id, object, _ := strings.Cut(strings.TrimSpace(line), " ")
		held = append(held, Held{id, object})
	}
	return held
}
