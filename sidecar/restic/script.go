package restic

import (
	_ "embed"
	"slices"
	"strings"
)

// The scripts are part of pod templates, so a change to one restarts pods. Values reach them only as arguments.
var (
	//go:embed scripts/run.sh
	runScript string
	//go:embed scripts/once.sh
	onceScript string
	//go:embed scripts/fill.sh
	fillScript string
)

// shell returns the command that runs a script with the arguments.
func shell(script string, args ...string) []string {
	var lines []string
	for line := range strings.Lines(runScript + script) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return slices.Concat([]string{"sh", "-c", strings.Join(lines, "\n"), "sh"}, args)
}
