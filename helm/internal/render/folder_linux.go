package render

import (
	"io/fs"
	"syscall"
	"time"
)

// versionOf goes by the inode's change time, which unlike the modification time no program can set.
func versionOf(fsys fs.FS, path string) (_ fileVersion, isKnown bool) {
	info, err := fs.Stat(fsys, path)
	if err != nil {
		return fileVersion{}, false
	}
	stat, isKnown := info.Sys().(*syscall.Stat_t)
	if !isKnown {
		return fileVersion{}, false
	}
	return fileVersion{uint64(stat.Dev), stat.Ino, time.Unix(stat.Ctim.Unix())}, true //nolint:unconvert // Dev is narrower on some machines.
}
