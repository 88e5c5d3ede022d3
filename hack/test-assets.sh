#!/usr/bin/env bash
# Prints the directory that holds kube-apiserver and etcd, and fetches them if need be.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

kubernetes=1.34.3
setup_envtest=v0.25.3

dir=$cache/kubernetes-$kubernetes
if [[ -n ${KUBEBUILDER_ASSETS:-} ]]; then
	echo "$KUBEBUILDER_ASSETS"
elif [[ -x $dir/bin/kube-apiserver && -x $dir/bin/etcd ]]; then
	echo "$dir/bin"
elif has_conda; then
	conda_install "$dir" "kubernetes-server=$kubernetes" "kubernetes-client=$kubernetes" etcd
	echo "$dir/bin"
else
	tool=$cache/setup-envtest-$setup_envtest
	if [[ ! -x $tool/bin/setup-envtest ]]; then
		go_install "$tool" "sigs.k8s.io/controller-runtime/tools/setup-envtest@$setup_envtest"
	fi
	# Not every patch release is published for envtest.
	"$tool/bin/setup-envtest" use "${kubernetes%.*}.x" --bin-dir "$cache/envtest" --print path
fi
