//go:build !linux

package render

import "io/fs"

func versionOf(fs.FS, string) (_ fileVersion, isKnown bool) { return fileVersion{}, false }
