package resticexec

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const lostAndFound = "lost+found"

// checkPath refuses a path for which restic would succeed without storing the data under that name.
func checkPath(name string) error {
	// Before 0.19, restic skips a path that does not exist, and exits with 0.
	meant, err := os.Stat(name)
	if err != nil {
		return fmt.Errorf("a path to back up does not exist or cannot be reached: %w", err)
	}
	cleaned := filepath.Clean(name)
	switch elements := strings.Split(cleaned, string(filepath.Separator)); {
	case slices.Contains(elements, lostAndFound):
		return fmt.Errorf("Backup.Paths: %s would be left out, like all of %s: move the data", name, lostAndFound)
	case elements[0] == "..":
		return fmt.Errorf("Backup.Paths: %s would be stored under another name: give the absolute path", name)
	}
	// restic cleans a path as text, and follows every link in it but one at the end. Storing the link's
	// data is no way out, since a restore to that path replaces the link with a directory.
	if read, err := os.Lstat(cleaned); err == nil && os.SameFile(meant, read) {
		return nil
	}
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return fmt.Errorf("Backup.Paths: %w", err)
	}
	return fmt.Errorf(`Backup.Paths: %s is a symbolic link, or has ".." after one, so restic would not store its data: give %s in its place`, name, target)
}
