package resticexec

import (
	"errors"
	"os"
	"slices"
	"strings"
)

const (
	hostVariable = "RESTIC_HOST"
	whyHost      = "a pod's own name changes, so a keep policy would never drop its snapshots"
)

// checkHost refuses a backup that restic would file under this machine's name.
func checkHost(args []string) error {
	hasFlag := slices.ContainsFunc(args[:endOfFlags(args)], func(arg string) bool {
		return strings.HasPrefix(arg, "--host") && arg != "--host=" || strings.HasPrefix(arg, "-H")
	})
	if isCommand(args, "backup") && !hasFlag && os.Getenv(hostVariable) == "" {
		return errors.New("restic backup needs --host or the variable " + hostVariable + ": " + whyHost)
	}
	return nil
}

// environmentFor leaves the host to backups. Any other command takes the variable for a filter, so that
// "forget" and "latest" would miss the snapshots of a [Backup.Host].
func environmentFor(args []string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, hostVariable+"=") && !isCommand(args, "backup")
	})
}
