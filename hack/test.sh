#!/usr/bin/env bash
# Tests the library and each example operator with the race detector, and reports all failures before it fails.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

status=0
for module in "$root" "$root"/examples/operators/*/; do
	[[ -f $module/go.mod ]] || continue
	(cd "$module" && go test -race -timeout=40m ./...) || status=1
done
exit "$status"
