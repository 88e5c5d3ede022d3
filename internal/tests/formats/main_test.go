package formats_test

import (
	"context"
	"flag"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

var (
	cp    *deploytest.ControlPlane
	write = flag.String("write", "", "write the samples that are missing into this directory, as this release stores them")
)

func TestMain(m *testing.M) {
	flag.Parse()
	opts := fixture.WithOwners()
	if err := backupentrytest.AddToScheme(opts.Scheme); err != nil {
		log.Fatal(err)
	}
	snapshotter, err := fixture.ModuleDir(context.Background(), "github.com/kubernetes-csi/external-snapshotter/client/v8@v8.6.0")
	if err != nil {
		log.Fatal(err)
	}
	opts.CRDs = append(opts.CRDs, backupentrytest.CRDs()...)
	opts.CRDPaths = []string{filepath.Join(snapshotter, "config/crd/snapshot.storage.k8s.io_volumesnapshots.yaml")}
	// A sample has pods and claims as the real controllers make them. The quicker stand-ins do for opening it.
	opts.ControllerManager = *write != ""
	os.Exit(deploytest.Main(m, &cp, opts))
}
