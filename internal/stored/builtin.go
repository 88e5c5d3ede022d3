package stored

import (
	"slices"
	"strings"
)

// IsBuiltInNote reports whether a key is that of a note which the engine or a built-in component keeps.
func IsBuiltInNote(key string) bool {
	return strings.HasPrefix(key, "deploykit.io/") || slices.Contains([]string{
		RunsNote, ChartProgressNote, GrowthNote, GeneratedNote, CACreatedNote, SnapshotTakenNote, ResticPathNote, AppAccountsNote, AppUpgradeNote,
	}, key)
}
