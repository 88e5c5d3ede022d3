package deploytest

import (
	"os"
	"path/filepath"
	"strings"
)

// assetsVariable names the directory with the servers' programs.
const assetsVariable = "KUBEBUILDER_ASSETS"

// assetPath finds a program where envtest would: in a variable such as TEST_ASSET_ETCD, or else among the assets.
func assetPath(program string) string {
	if path, set := os.LookupEnv("TEST_ASSET_" + strings.ToUpper(strings.ReplaceAll(program, "-", "_"))); set {
		return path
	}
	return filepath.Join(os.Getenv(assetsVariable), program)
}
