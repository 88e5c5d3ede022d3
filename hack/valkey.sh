#!/usr/bin/env bash
# Prints the path of valkey-server, whose dump the tests with real pods restore, and fetches it if need be.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

dir=$cache/valkey
if [[ ! -x $dir/bin/valkey-server ]] && has_conda; then
	conda_install "$dir" "valkey-server>=8"
fi
PATH=$dir/bin:$PATH command -v valkey-server || {
	echo "Install Valkey 8 or later, or micromamba to have it fetched." >&2
	exit 3
}
