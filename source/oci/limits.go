package oci

import (
	"fmt"

	"github.com/deploykit/deploykit/component"
)

const (
	maxManifestBytes = 1 << 20
	maxArchiveBytes  = 10 << 20
	maxUnpackedBytes = 50 << 20
	// maxEntries counts files and folders.
	maxEntries        = 10_000
	maxPathBytes      = 1024
	maxChartYAMLBytes = 1 << 20
	// maxCachedBytes has room for any one artifact within the limits.
	maxCachedBytes = 256 << 20
)

var (
	errManifestTooLarge = refuse("the manifest is larger than the limit of %d MiB", maxManifestBytes>>20)
	errArchiveTooLarge  = refuse("the archive is larger than the limit of %d MiB", maxArchiveBytes>>20)
	errUnpackedTooLarge = refuse("the archive unpacks to more than the limit of %d MiB", maxUnpackedBytes>>20)
	errTooManyEntries   = refuse("the archive has more than the limit of %d files and folders", maxEntries)
)

// refuse returns the terminal error for an artifact's content.
func refuse(format string, args ...any) error { return component.Terminal(fmt.Errorf(format, args...)) }
