// Command kubectl-deploykit shows and steers what any operator that is built on deploykit has deployed.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // As kubectl does.
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// The exit codes other than 0.
const (
	exitFailed   = 1
	exitUsage    = 2
	exitNotReady = 3
)

// errNotReady ends a command that has worked, and has printed something that needs attention.
var errNotReady = errors.New("not all is ready")

func main() {
	log.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	code := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	s := &session{in: in, out: printer{out}}
	root := &cobra.Command{
		Use:   "kubectl-deploykit",
		Short: "Show and steer what operators built on deploykit have deployed",
		Long: "Show and steer what operators built on deploykit have deployed.\n\n" +
			"The exit code is 0 on success, 1 on an error, 2 for wrong usage, and 3 if status finds something that is not ready.",
		Annotations:  map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl deploykit"},
		SilenceUsage: true, SilenceErrors: true, CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	s.addFlags(root)
	root.AddCommand(statusCommand(s), ownerCommand(s), pauseCommand(s), resumeCommand(s), retryCommand(s), approveCommand(s), rebuildCommand(s), leftoversCommand(s), migrateCommand(s))
	root.SetArgs(args)
	root.SetOut(out)
	root.SetErr(errOut)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errNotReady):
		return exitNotReady
	case !s.hasStarted:
		printer{errOut}.line("error: %v; see kubectl deploykit --help", err)
		return exitUsage
	default:
		printer{errOut}.line("error: %v", err)
		return exitFailed
	}
}
