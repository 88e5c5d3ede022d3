#!/usr/bin/env bash
# An E2E_LOAD_IMAGE for kind: loads the directory $2 as the image $1 into the cluster $KIND_CLUSTER_NAME.
set -euo pipefail

name=${1:?image name} rootfs=${2:?root directory}
tar -C "$rootfs" -c . | docker import --change 'ENV PATH=/usr/local/bin:/usr/bin:/bin' - "$name"
trap 'docker image rm "$name"' EXIT
kind load docker-image "$name"
