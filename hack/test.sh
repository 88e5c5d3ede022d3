#!/usr/bin/env bash
# Tests the library and each example operator with the race detector, and reports all failures before it fails.
# Arguments, if any, are packages of the library and flags for go test, and replace that selection.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

if (($# > 0)); then
	exec go test -C "$root" -race -timeout=40m "$@"
fi

status=0
for module in "$root" "$root"/examples/operators/*/; do
	[[ -f $module/go.mod ]] || continue
	(cd "$module" && go test -race -short -timeout=40m ./...) || status=1
done
exit "$status"
