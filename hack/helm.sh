#!/usr/bin/env bash
# Prints the path of helm, with which the tests compare package helm, and fetches it if need be.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

dir=$cache/helm
lock "$dir"
if [[ ! -x $dir/bin/helm ]] && has_conda; then
	conda_install "$dir" "kubernetes-helm>=4"
fi
PATH=$dir/bin:$PATH command -v helm || {
	echo "Install Helm 4, or micromamba to have it fetched." >&2
	exit 3
}
