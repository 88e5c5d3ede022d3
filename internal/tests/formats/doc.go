// Package formats holds what each format version has stored, and tests that this release opens it.
// The files under testdata never change: a new format gets a new directory.
package formats
