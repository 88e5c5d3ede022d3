// Package docs tests the manual: its Go snippets are lines of files that are compiled, and its links lead somewhere.
package docs
