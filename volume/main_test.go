package volume_test

import (
	"os"
	"testing"

	"github.com/deploykit/deploykit/deploytest"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) {
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{ControllerManager: true}))
}
