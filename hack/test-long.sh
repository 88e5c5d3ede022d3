#!/usr/bin/env bash
# Tests in full each package whose tests do less under -short. The race detector is too slow for these.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

status=0
for module in $(tested_modules); do
	cd "$root/$module"
	packages=()
	while read -r dir; do
		if grep -qsE 'Short\(|fixture\.Conform\(' "$dir"/*_test.go; then
			packages+=("$dir")
		fi
	done < <(go list -f '{{.Dir}}' ./...)
	if ((${#packages[@]} > 0)); then
		go test -timeout=40m "${packages[@]}" || status=1
	fi
done
exit "$status"
