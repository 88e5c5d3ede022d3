# Shared by the scripts beside it, which source it. The functions that fetch a
# tool keep standard output free for their caller's result.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/deploykit

# The compiler, the linker and the servers would otherwise spend much of their time on garbage collection.
export GOGC=${GOGC:-400}

has_conda() {
	command -v micromamba >/dev/null
}

# lock DIR waits until no other script is filling DIR, and keeps others out until this script ends.
lock() {
	mkdir -p "$(dirname "$1")"
	if command -v flock >/dev/null; then
		exec 9>"$1.lock"
		flock 9
	fi
}

# conda_install DIR PACKAGE... installs into DIR/bin, from scratch.
conda_install() {
	local dir=$1
	shift
	echo "Installing $* into $dir" >&2
	rm -rf "$dir"
	micromamba create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "$@" >&2
}

# go_install DIR PACKAGE@VERSION installs into DIR/bin.
go_install() {
	echo "Installing $2 into $1" >&2
	GOBIN=$1/bin go install "$2" >&2
}

# use_workspace MODULE... makes the go command see these modules as one, until the script ends. One command then
# serves them all, and compiles what they share once. The modules are relative to $root.
use_workspace() {
	workspace=$(mktemp -d)
	trap 'rm -rf "$workspace"' EXIT
	export GOWORK=$workspace/go.work
	go work init "${@/#/$root/}"
}

# tested_modules prints the library's module and those of the example operators, relative to $root.
tested_modules() {
	(cd "$root" && dirname go.mod ./examples/operators/*/go.mod)
}

# tested_packages prints the packages of those modules that have tests, relative to $root. It needs their workspace.
tested_packages() {
	# shellcheck disable=SC2046 # The paths have no spaces.
	go list -C "$root" -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' $(tested_modules | sed 's#$#/...#') |
		sed -E 's#^([^/]+/){2}[^/]+#.#'
}

# go_test ARGUMENT... is go test from $root. It runs more programs at once than there are cores, since tests wait for
# leases and back-offs, but few tests of each, since every test's watches also get the events of the others.
# Go's cache of results would not notice other servers, and "make lint" runs vet.
go_test() {
	go test -C "$root" -count=1 -vet=off -timeout=40m -p=$(($(getconf _NPROCESSORS_ONLN) + 2)) -parallel=3 "$@"
}
