// Package seed makes property tests repeatable, and lets the command line vary them.
package seed

import (
	"flag"
	"os"
	"strconv"
	"strings"
	"testing"
)

// Default makes the next rapid.Check run that many checks from a fixed seed, and write no fail file.
// The flags -rapid.seed, -rapid.checks and -rapid.nofailfile win, and so do rapid's environment variables.
// The flags are global, so the test must not be parallel. They are restored when the test ends.
func Default(t testing.TB, checks int) {
	t.Helper()
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true"} {
		if given[name] || os.Getenv(strings.ToUpper(strings.ReplaceAll(name, ".", "_"))) != "" {
			continue
		}
		f := flag.Lookup(name)
		if f == nil {
			t.Fatalf("there is no flag -%s: the test must import pgregory.net/rapid", name)
			return
		}
		// Not flag.Set, after which the flag would count as given.
		set := func(value string) {
			if err := f.Value.Set(value); err != nil {
				t.Fatalf("set -%s: %v", name, err)
			}
		}
		before := f.Value.String()
		set(value)
		t.Cleanup(func() { set(before) })
	}
}
