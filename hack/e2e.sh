#!/usr/bin/env bash
# Runs the tests of every module under test/e2e, or of those in E2E_MODULES, one package at a time.
# E2E_FLAGS are passed to go test.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

: "${E2E_KUBECONFIG:?must name a throwaway cluster: see docs/e2e.md}"
: "${E2E_LOAD_IMAGE:?must name a program that loads images: see docs/e2e.md}"
# Tests run in their own directories.
E2E_KUBECONFIG=$(realpath "$E2E_KUBECONFIG")
E2E_LOAD_IMAGE=$(realpath "$(command -v "$E2E_LOAD_IMAGE")")
rclone=$("$root/hack/rclone.sh")
restic=$("$root/hack/restic.sh")
valkey=$("$root/hack/valkey.sh")
E2E_ETCD_RELEASES=$("$root/hack/etcd-releases.sh")
export E2E_ETCD_RELEASES
PATH=$PATH:$(dirname "$rclone"):$(dirname "$restic"):$(dirname "$valkey")

cd "$root"
read -ra flags <<<"${E2E_FLAGS:-}"
status=0
for module in ${E2E_MODULES:-$(find test/e2e -name go.mod -exec dirname {} + | sort)}; do
	go test -C "$module" -count=1 -vet=off -p=1 -parallel=8 -timeout=30m "${flags[@]}" ./... || status=1
done
exit "$status"
