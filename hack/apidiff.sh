#!/usr/bin/env bash
# Prints how the library's exported API differs from that of a commit, as a report for the changelog.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

base=${1:?usage: make apidiff BASE=<commit>}
version=v0.0.0-20261009195045-ca0d7ba23607
tool=$cache/apidiff-$version
[[ -x $tool/bin/apidiff ]] || go_install "$tool" "golang.org/x/exp/cmd/apidiff@$version"

module=$(cd "$root" && go list -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/base"
git -C "$root" archive "$base" | tar -x -C "$work/base"
(cd "$work/base" && "$tool/bin/apidiff" -m -w "$work/old" "$module" 2>"$work/log") || { cat "$work/log" >&2 && exit 1; }
(cd "$root" && "$tool/bin/apidiff" -m -w "$work/new" "$module" 2>"$work/log") || { cat "$work/log" >&2 && exit 1; }

"$tool/bin/apidiff" -m "$work/old" "$work/new" 2>"$work/log" || { cat "$work/log" >&2 && exit 1; }
