package deploytest

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"

	"k8s.io/apimachinery/pkg/util/version"
)

var etcdVersionLine = regexp.MustCompile(`etcd Version: (\S+)`)

// etcdSupportsWatchCache asks the etcd program for its version.
func etcdSupportsWatchCache(ctx context.Context) (bool, error) {
	output, err := exec.CommandContext(ctx, assetPath("etcd"), "--version").Output()
	if err != nil {
		return false, fmt.Errorf("ask etcd for its version: %w", err)
	}
	return reportsWatchProgress(output), nil
}

// reportsWatchProgress says whether the etcd that printed this version answers requests for a watch's progress.
// Without those answers, the API server's watch cache makes some watches time out. The releases are the ones
// that the API server checks for. An unknown version counts as old, since every etcd works without the cache.
func reportsWatchProgress(versionOutput []byte) bool {
	match := etcdVersionLine.FindSubmatch(versionOutput)
	if match == nil {
		return false
	}
	v, err := version.ParseSemantic(string(match[1]))
	if err != nil {
		return false
	}
	if v.Major() == 3 && v.Minor() == 4 {
		return v.Patch() >= 31
	}
	return v.AtLeast(version.MustParseSemantic("3.5.13"))
}
