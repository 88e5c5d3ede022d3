#!/usr/bin/env bash
# Runs "make e2e", or the command given, on a cluster of its own, and always removes that cluster.
# NODE_CLUSTER is the script that provides it; docs/e2e.md says what that must do.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

cluster=$(realpath "${NODE_CLUSTER:-$root/../shared/node-cluster.sh}")
export CLUSTER_BIN_DIR=${CLUSTER_BIN_DIR:-$cache/node-cluster}
(($#)) || set -- make -C "$root" e2e

# The cluster's network has no way out, so everything is fetched first.
"$cluster" install
"$root/hack/rclone.sh" >/dev/null
"$root/hack/restic.sh" >/dev/null
"$root/hack/valkey.sh" >/dev/null
"$root/hack/etcd-releases.sh" >/dev/null
while IFS= read -r module; do
	go mod download -C "$(dirname "$module")"
done < <(find "$root/test/e2e" "$root/examples" -name go.mod)

scratch=$(mktemp -d /tmp/e2e.XXXXXX) # Short, since it holds sockets.
export CLUSTER_STATE_DIR=$scratch/cluster
export E2E_KUBECONFIG=$CLUSTER_STATE_DIR/kubeconfig E2E_LOAD_IMAGE=$scratch/load-image
trap '"$cluster" down && rm -r "$scratch"' EXIT
trap 'exit 130' INT TERM
printf '#!/usr/bin/env bash\nexec %q image "$@"\n' "$cluster" >"$E2E_LOAD_IMAGE"
chmod +x "$E2E_LOAD_IMAGE"

"$cluster" up
"$cluster" run -- "$@"
