#!/usr/bin/env bash
# Runs hack/test.sh on several versions of Kubernetes, and reports all failures before it fails.
# Usage: test-versions.sh "VERSION..." [ARGUMENT OF hack/test.sh]...
set -euo pipefail
source "$(dirname "$0")/lib.sh"

read -ra versions <<<"${1:?usage: make test-versions VERSIONS='1.31 1.37'}"
shift

failed=()
for version in "${versions[@]}"; do
	echo "Testing on Kubernetes $version"
	assets=$("$root/hack/test-assets.sh" "$version") &&
		KUBEBUILDER_ASSETS=$assets "$root/hack/test.sh" "$@" || failed+=("$version")
done
if ((${#failed[@]} > 0)); then
	echo "Failed on Kubernetes ${failed[*]}" >&2
	exit 1
fi
