#!/usr/bin/env bash
# Switches each guard off in turn, and fails unless the random operators then find the loss.
# An overlay does that, so that the library has no switch for a guard. Arguments, if any, name the guards.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# without PROMISE [FILE FUNCTION RESULT]... has each function return that result at once.
without() {
	local promise=$1 replacements=
	shift
	while (($# > 0)); do
		local copy=$work/${1//\//_}
		sed -E "s/^func \([^)]*\) $2\(.*\{\$/& if true { return $3 }/" "$root/$1" >"$copy"
		if cmp -s "$root/$1" "$copy"; then
			echo "$0 names $2, which $1 does not have." >&2
			return 1
		fi
		replacements+="${replacements:+, }\"$root/$1\": \"$copy\""
		shift 3
	done
	echo "{\"Replace\": {$replacements}}" >"$work/overlay.json"
	go_test -v -overlay="$work/overlay.json" ./internal/tests/operators -run RandomOperatorsKeep -operators.count=100 -operators.expect="$promise" | grep -vE '^ *(=== |--- (PASS|SKIP))'
}

guards=("$@")
((${#guards[@]} > 0)) || guards=(reach data in-use restart secrets)
status=0
for guard in "${guards[@]}"; do
	echo "=== Without the guard $guard"
	case $guard in
	reach) without "nothing is written out of reach" internal/engine/guard/reach.go Check nil helm/reach.go checkReach nil ;;
	data) without "no data goes" internal/engine/guard/data.go Admit nil ;;
	in-use) without "nothing goes that a pod uses" internal/engine/guard/inuse.go Admit nil ;;
	restart) without "no pod is replaced without permission" internal/engine/restart/gate.go Admit nil ;;
	secrets) without "no text holds a secret" internal/engine/redact/redact.go Text text ;;
	*) echo "There is no such guard." >&2 && false ;;
	esac || status=1
done
exit "$status"
