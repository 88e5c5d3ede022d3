#!/usr/bin/env bash
# Runs the tests of test.sh with the race detector in every package.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

# shellcheck disable=SC2046 # The paths have no spaces.
"$root/hack/test.sh" -short -race $(tested_modules | sed 's#$#/...#')
