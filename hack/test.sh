#!/usr/bin/env bash
# Tests the library and each example operator, and reports all failures before it fails.
# Arguments, if any, are packages and flags for go test, and replace that selection.
# shellcheck disable=SC2046,SC2086 # The paths of modules and packages have no spaces.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

# The race detector makes a test several times as slow, so it runs where goroutines share memory: in these packages,
racing=(./kube ./component ./internal/engine/cache ./internal/engine/apiclient ./internal/manifest ./template)
# and in these tests of reconciler, where several owners, replicas or watches are at work at once.
racing_in_reconciler=(
	TestAFleetRestartsFiveAtATimeAndHaltsOnABadImage
	TestAnOwnerMovesBetweenShardsEvenIfOneIsKilled
	TestAnOwnersWholeLifeUnderTheGeneratedRules
	TestWhatBuildReadsEnqueuesTheOwner
)
# These spend long in waiting. They start first, so that no core is idle at the end.
slow=(./deploytest ./reconciler ./sidecar/restic/resticexec ./examples/operators/backup/agent)

# The race detector would otherwise pause for a second after each package.
export GORACE=${GORACE:-atexit_sleep_ms=0}

use_workspace $(tested_modules)
if (($# > 0)); then
	go_test "$@"
	exit
fi

for name in "${racing_in_reconciler[@]}"; do
	grep -q "^func $name(" "$root"/reconciler/*_test.go || {
		echo "$0 names $name, which reconciler does not have." >&2
		exit 1
	}
done
chosen="^($(IFS='|' && echo "${racing_in_reconciler[*]}"))\$"
others=$(tested_packages | grep -vxF "$(printf '%s\n' "${racing[@]}" "${slow[@]}")")

# Linking is a third of the work. Go caches no test program, but it does not link one that is up to date in the
# directory of -o. It names each after the last part of its path, so a second package of that name is run apart.
programs=$root/.tests
all=$(printf '%s\n' "${slow[@]}" "$others")
unique=$(awk -F/ '!seen[$NF]++' <<<"$all")
namesakes=$(awk -F/ 'seen[$NF]++' <<<"$all")

# The cores are busy with other programs, so further threads in a test or its servers would only add overhead.
test_plainly() {
	go_test -short -skip "$chosen" -exec 'env GOMAXPROCS=1' "$@"
}

test_the_rest() {
	local status=0
	go_test -short -race -o "$programs/race/" -run "$chosen" ./reconciler || status=1
	go_test -short -race -o "$programs/race/" "${racing[@]}" || status=1
	[[ -z $namesakes ]] || test_plainly $namesakes || status=1
	return "$status"
}

# A build with the race detector shares no package with one without, so the two run side by side.
# They form a pipeline only so that an interrupt ends both.
{ test_the_rest >&3 | test_plainly -o "$programs/" $unique; } 3>&1
