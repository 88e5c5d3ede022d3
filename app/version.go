package app

import (
	"github.com/deploykit/deploykit/app/internal/descriptor"
)

// Version is major[.minor[.patch[.nano]]][-extra], all integers. It is not semver: 1.2.3-4 comes after 1.2.3.
// Compare orders two versions, and String returns one as it was written. The zero value stands for no version,
// which IsZero reports.
type Version = descriptor.Version

// ParseVersion reads a version. Missing parts count as zero.
func ParseVersion(s string) (Version, error) { return descriptor.ParseVersion(s) }
