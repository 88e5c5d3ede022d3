#!/usr/bin/env bash
# Prints a directory that has <version>/bin/etcd and etcdctl for two minor versions, between which the tests with
# real pods upgrade, and fetches them if need be. They are the two latest that conda-forge has.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

dir=$cache/etcd-releases
for version in 3.3.15 3.4.16; do
	[[ -x $dir/$version/bin/etcd ]] && continue
	has_conda || {
		echo "Put etcd $version into $dir/$version/bin, or install micromamba to have it fetched." >&2
		exit 3
	}
	conda_install "$dir/$version" "etcd=$version"
done
echo "$dir"
