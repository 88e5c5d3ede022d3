#!/usr/bin/env bash
# Tests the library and each example operator with the race detector, and reports all failures before it fails.
# Arguments, if any, are packages of the library and flags for go test, and replace that selection.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

if (($# > 0)); then
	exec go test -C "$root" -race -timeout=40m "$@"
fi

# The race detector would otherwise pause for a second after each package.
export GORACE=${GORACE:-atexit_sleep_ms=0}
# Linking the test programs and starting their servers is a third of the work, and much of that is garbage collection.
export GOGC=${GOGC:-400}

# Two modules at a time keep the cores busy while tests wait for a lease or a back-off.
tested_modules | xargs -P 2 -I MODULE go test -C "$root/MODULE" -race -short -timeout=40m ./...
