#!/usr/bin/env bash
# Prints the path of restic, and fetches it if need be.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

dir=$cache/restic
lock "$dir"
if [[ ! -x $dir/bin/restic ]] && has_conda; then
	conda_install "$dir" "restic>=0.17"
fi
PATH=$dir/bin:$PATH command -v restic || {
	echo "Install restic 0.17 or later, or micromamba to have it fetched." >&2
	exit 3 # The examples' tests skip on this.
}
