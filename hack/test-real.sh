#!/usr/bin/env bash
# Tests the packages that have tests on other projects' files. Those tests have the build tag realdata.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

cd "$root"
if [[ ! -d ../shared/data ]]; then
	echo "These tests read other projects' files from ../shared/data, which does not exist." >&2
	exit 1
fi
# shellcheck disable=SC2046 # The paths have no spaces.
hack/test.sh -short -tags realdata $(grep -rlx --include='*_test.go' '//go:build realdata' . | sed 's#/[^/]*$##' | sort -u)
