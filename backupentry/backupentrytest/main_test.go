package backupentrytest_test

import (
	"log"
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/deploytest"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) {
	scheme := runtime.NewScheme()
	if err := backupentrytest.AddToScheme(scheme); err != nil {
		log.Fatal(err)
	}
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{Scheme: scheme, CRDs: backupentrytest.CRDs()}))
}
