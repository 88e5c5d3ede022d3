#!/usr/bin/env bash
# Runs in full each test that does less under -short, and no other. The argument is "operators", for the example
# operators and operatortest itself, or "library", for the rest.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

# long_tests FILE... prints the tests of one package that ask whether the run is short.
# If anything but a test asks, it prints all tests.
long_tests() {
	awk '
		/^(func|var|type|const) / { name = $2; sub(/\(.*/, "", name) }
		/^func Test/ && name != "TestMain" { all[name] }
		/Short\(|fixture\.Conform\(/ { if (name in all) long[name]; else helper = 1 }
		END { for (name in all) if (helper || name in long) print name }
	' "$@"
}

cd "$root"
# shellcheck disable=SC2046 # The paths have no spaces.
use_workspace $(tested_modules)
operators='^\./(examples/operators/|deploytest/operatortest$)'
case ${1:-} in
operators) tested=$(tested_packages | grep -E "$operators") ;;
library) tested=$(tested_packages | grep -vE "$operators") ;;
*)
	echo "Usage: $0 library|operators" >&2
	exit 2
	;;
esac
packages=() pattern=
for package in $tested; do
	names=$(long_tests "$package"/*_test.go)
	if [[ -n $names ]]; then
		packages+=("$package")
		pattern+="|${names//$'\n'/|}"
	fi
done
# These tests keep the cores busy, so more of them at once would only bring each nearer to its time limit.
go_test -p=2 -run "^(${pattern#|})\$" "${packages[@]}"
