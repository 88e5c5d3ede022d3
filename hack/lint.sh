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

# A cached finding names its file by an absolute path. From another checkout, no exclusion or nolint would match it.
export GOLANGCI_LINT_CACHE=$cache/golangci-lint-results$root

status=0

# Usage: lint FLAG PACKAGE...
lint() {
	# It holds the syntax of all dependencies, too much for the GOGC of the other programs.
	GOGC=200 "$tool/bin/golangci-lint" run --config "$root/.golangci.yml" --build-tags realdata "$@" || status=1
	go vet -tags realdata "${@:2}" || status=1
}

cd "$root"
together=()
# test/servers is left out: linting its few lines would compile all of etcd and Kubernetes.
while IFS= read -r module; do
	module=$(dirname "$module")
	go mod tidy -C "$module" -diff || status=1
	case $module in
	./test/bench | ./test/interop)
		# These have other versions of the dependencies. The slow linters would analyse all of
		# Flux and Gardener from source, which takes longer than the rest together.
		echo "Linting $module"
		cd "$module"
		lint --fast-only=true ./...
		cd "$root"
		;;
	*) together+=("$module") ;;
	esac
done < <(find . \( -name '.?*' -o -name testdata -o -path ./test/servers \) -prune -o -name go.mod -print | sort)

# One workspace, so that the dependencies are analysed once and not once per module.
echo "Linting ${together[*]}"
use_workspace "${together[@]}"
lint --fast-only=false "${together[@]/%//...}"
exit "$status"
