package deploytest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/discovery"
)

func TestWhichEtcdReportsWatchProgress(t *testing.T) {
	for version, want := range map[string]bool{
		"3.3.27": false, "3.4.30": false, "3.4.31": true, "3.5.0": false, "3.5.12": false, "3.5.13": true,
		"3.6.0-rc.1": true, "3.7.4": true, "unknown": false, "": false,
	} {
		assert.Equal(t, want, reportsWatchProgress([]byte("etcd Version: "+version+"\nGo Version: go1.26.0\n")), version)
	}
}

func TestEtcdVersionDecidesOnTheWatchCache(t *testing.T) {
	etcd := assetPath("etcd")
	for version, want := range map[string]bool{"3.4.16": false, "3.7.4": true} {
		t.Run(version, func(t *testing.T) {
			wrapper := filepath.Join(t.TempDir(), "etcd")
			script := fmt.Sprintf("#!/bin/sh\n[ \"$1\" = --version ] && echo 'etcd Version: %s' && exit\nexec %q \"$@\"\n", version, etcd)
			require.NoError(t, os.WriteFile(wrapper, []byte(script), 0o700))
			t.Setenv("TEST_ASSET_ETCD", wrapper)

			cp, err := Start(t.Context(), Options{})
			require.NoError(t, err)
			defer func() { assert.NoError(t, cp.Stop()) }()
			metrics, err := discovery.NewDiscoveryClientForConfigOrDie(cp.Config()).RESTClient().Get().AbsPath("/metrics").DoRaw(t.Context())
			require.NoError(t, err)
			assert.Equal(t, want, strings.Contains(string(metrics), "apiserver_watch_cache_initializations_total{"))
		})
	}
}
