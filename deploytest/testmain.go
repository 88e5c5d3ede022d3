package deploytest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Main starts a control plane, stores it in *cp, runs the package's tests, stops
// it and returns the exit code:
//
//	var cp *deploytest.ControlPlane
//
//	func TestMain(m *testing.M) {
//		os.Exit(deploytest.Main(m, &cp, deploytest.Options{}))
//	}
//
// It silences controller-runtime's global logger, unless that was set before.
func Main(m *testing.M, cp **ControlPlane, opts Options) int {
	// Left unset, it prints a stack trace when first used after 30 seconds.
	log.SetLogger(logr.Discard())

	// A fuzz worker runs no tests, and its servers would inherit the pipes whose closing ends the fuzzing.
	flag.Parse()
	if worker := flag.Lookup("test.fuzzworker"); worker != nil && worker.Value.String() == "true" {
		return m.Run()
	}

	started, err := Start(context.Background(), opts)
	if err != nil {
		fmt.Fprintln(os.Stderr, "deploytest:", err)
		return 1
	}
	*cp = started
	code := m.Run()
	if err := started.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, "deploytest:", err)
		return max(code, 1)
	}
	return code
}
