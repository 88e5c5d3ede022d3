#!/usr/bin/env bash
# Lints every Go module in the repository, and reports all findings before it fails.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

version=2.12.2

tool=$cache/golangci-lint-$version
if [[ ! -x $tool/bin/golangci-lint ]]; then
	if has_conda; then
		conda_install "$tool" "golangci-lint=$version"
	else
		go_install "$tool" "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
	fi
fi

status=0
cd "$root"
while IFS= read -r module; do
	echo "Linting $module"
	cd "$root/$(dirname "$module")"
	# The slow linters would analyse all of Gardener from source, which takes longer than the rest together.
	[[ $module == ./test/interop/go.mod ]] && only=(--fast-only) || only=()
	"$tool/bin/golangci-lint" run --config "$root/.golangci.yml" ${only[@]+"${only[@]}"} ./... || status=1
	go vet ./... || status=1
	go mod tidy -diff || status=1
done < <(find . \( -name '.?*' -o -name testdata \) -prune -o -name go.mod -print | sort)
exit "$status"
