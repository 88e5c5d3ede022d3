package restic

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/internal/names"
)

// retryLock makes restic wait for another command's lock. Without it, restic exits with 11 at once.
const retryLock = "--retry-lock=30m"

// initScript is needed because "restic init" fails on a repository that exists.
const initScript = `restic cat config --no-lock >/dev/null; code=$?; [ $code = 10 ] || exit $code; restic init`

// unlocks reports whether stale locks are to be removed first, since no other command of restic ignores them.
// That is left out for the user's own Command, and for arguments that take no lock.
func (c *Container) unlocks() bool {
	return len(c.Command) == 0 && !slices.ContainsFunc(c.Args, func(arg string) bool { return arg == "init" || arg == "--no-lock" })
}

// variantOf returns a container that runs another command on the same repository.
func variantOf(base *corev1.Container, role string, command ...string) corev1.Container {
	variant := *base.DeepCopy()
	variant.Name = names.Label(base.Name+"-"+role, validation.DNS1123LabelMaxLength)
	variant.Command, variant.Args = command, nil
	return variant
}
