#!/usr/bin/env bash
# Regenerates the CRDs of backupentrytest from the Gardener API types in go.mod.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

version=v0.23.0

tool=$cache/controller-gen-$version
if [[ ! -x $tool/bin/controller-gen ]]; then
	go_install "$tool" "sigs.k8s.io/controller-tools/cmd/controller-gen@$version"
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cd "$root/backupentry/backupentrytest"
# controller-gen takes whole packages, so the kinds are picked afterwards.
"$tool/bin/controller-gen" crd:maxDescLen=0 output:crd:dir="$scratch" \
	paths=./internal/core paths=github.com/gardener/gardener/pkg/apis/extensions/v1alpha1
for plural in backupbuckets backupentries; do
	# The printer columns go, as maxDescLen does not reach their descriptions.
	sed '/^  - additionalPrinterColumns:/,/^    name:/{/^    name:/!d;s/^    /  - /;}' \
		"$scratch/extensions.gardener.cloud_$plural.yaml" >"crds/extensions.gardener.cloud_$plural.yaml"
	sed 's/core\.placeholder\.invalid/core.gardener.cloud/' "$scratch/core.placeholder.invalid_$plural.yaml" >"crds/core.gardener.cloud_$plural.yaml"
done
