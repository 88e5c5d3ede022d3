#!/usr/bin/env bash
# Prints a directory that holds etcd, kube-apiserver and kube-controller-manager, and fetches or builds them if need be.
# Usage: test-assets.sh [KUBERNETES_VERSION]. Without a version, a KUBEBUILDER_ASSETS that is set wins.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

if (($# == 0)) && [[ -n ${KUBEBUILDER_ASSETS:-} ]]; then
	echo "$KUBEBUILDER_ASSETS"
	exit
fi

# required MODULE_DIRECTORY DEPENDENCY prints the dependency's version, without its "v".
required() {
	sed -n -E "s#^(require |[[:space:]])$2 v##p" "$root/test/servers/$1/go.mod"
}

etcd=$(required etcd go.etcd.io/etcd/server/v3)
from_source=$(required kubernetes k8s.io/kubernetes)
from_conda=1.34.3

servers_of() {
	echo "$cache/servers/kubernetes-$1-etcd-$etcd"
}

is_complete() {
	[[ -x $1/etcd && -x $1/kube-apiserver && -x $1/kube-controller-manager ]]
}

if (($# > 0)); then
	kubernetes=$1
elif has_conda || is_complete "$(servers_of "$from_conda")"; then
	kubernetes=$from_conda
else
	kubernetes=$from_source
fi
if [[ ! $kubernetes =~ ^[0-9]+\.[0-9]+(\.[0-9]+)?$ ]]; then
	echo "\"$kubernetes\" is not a Kubernetes version such as 1.31 or $from_source." >&2
	exit 2
fi
[[ $from_source != "$kubernetes".* ]] || kubernetes=$from_source
dir=$(servers_of "$kubernetes")

# build MODULE_DIRECTORY LINKER_FLAGS builds the module's programs into $work/bin. Debug information would only add time,
# except in the standard library: with the default flags, the tests reuse what is compiled of it here.
build() {
	echo "Building test/servers/$1, which takes minutes the first time" >&2
	GOWORK=off go build -C "$root/test/servers/$1" -gcflags=all=-dwarf=false -gcflags=std= -ldflags="-s -w $2" -o "$work/bin/" ./... >&2
}

get_kubernetes() {
	if [[ $kubernetes == "$from_source" ]]; then
		local package=k8s.io/component-base/version major minor
		IFS=. read -r major minor _ <<<"$kubernetes"
		build kubernetes "-X $package.gitVersion=v$kubernetes -X $package.gitMajor=$major -X $package.gitMinor=$minor"
	elif has_conda; then
		conda_install "$work/conda" "kubernetes-server=$kubernetes"
		cp "$work"/conda/bin/{kube-apiserver,kube-controller-manager} "$work/bin"
	else
		echo "Kubernetes $kubernetes comes from conda-forge: install micromamba, or use $from_source." >&2
		exit 1
	fi
}

# The lock only saves work. Without it, two runs are still safe: each moves whole files into place.
is_complete "$dir" || lock "$dir"
if ! is_complete "$dir"; then
	mkdir -p "$dir"
	work=$(mktemp -d "$dir.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	mkdir "$work/bin"
	get_kubernetes
	# conda-forge's etcd is too old for the API server's watch cache.
	build etcd ""
	mv -f "$work"/bin/* "$dir"
fi
echo "$dir"
