package targets_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// hub has the owners, and shoot is the other cluster. A second hub is the shoot itself, with the hub as its target.
var hub, shoot *deploytest.ControlPlane

func TestMain(m *testing.M) {
	log.SetLogger(logr.Discard())
	var err error
	if shoot, err = deploytest.Start(context.Background(), fixture.WithOwners()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := deploytest.Main(m, &hub, fixture.WithOwners())
	if err := shoot.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}
