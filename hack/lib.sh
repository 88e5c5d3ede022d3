# Shared by the scripts beside it, which source it. The functions that fetch a
# tool keep standard output free for their caller's result.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/deploykit

has_conda() {
	command -v micromamba >/dev/null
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

# tested_modules prints the library's module and those of the example operators, relative to $root.
tested_modules() {
	(cd "$root" && dirname go.mod examples/operators/*/go.mod)
}
