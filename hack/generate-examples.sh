#!/usr/bin/env bash
# Regenerates the deep copies, CRDs and roles of the example operators that have CRDs of their own, or of those named.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

version=v0.23.0
tool=$cache/controller-gen-$version
[[ -x $tool/bin/controller-gen ]] || go_install "$tool" "sigs.k8s.io/controller-tools/cmd/controller-gen@$version"
KUBEBUILDER_ASSETS=$("$root/hack/test-assets.sh")
export KUBEBUILDER_ASSETS

for operator in ${*:-app backup etcd jobstrategy}; do
	cd "$root/examples/operators/$operator"
	"$tool/bin/controller-gen" object crd paths=./api/... output:crd:dir=config/crds
	UPDATE_ROLE=1 go test -count=1 -run TestCommittedRoleIsWhatTheGraphsNeed ./...
done
