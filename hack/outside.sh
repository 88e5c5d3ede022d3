#!/usr/bin/env bash
# Uses the last commit as a stranger would: from a module outside the checkout, with no replace.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

module=$(cd "$root" && go list -m)
# The module cache keeps a version for good, so each commit and route has its own.
commit=$(git -C "$root" rev-parse --short=12 HEAD)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# use NAME VERSION makes a module of copies of the examples, and runs the quickstart in it.
use() {
	echo "Using $module@$2"
	mkdir "$work/$1" && cd "$work/$1"
	git -C "$root" archive HEAD:examples quickstart bucket plain | tar -x
	for file in */*_test.go; do
		sed "s#$module/examples/#example.com/stranger/#" "$file" >"$file.new" && mv "$file.new" "$file"
	done
	go mod init example.com/stranger
	go mod edit -require "$module@$2"
	go mod tidy
	go run ./quickstart
}

# The checks of go test would analyse every dependency once more. Those of go vet reuse the analysis of "make lint".
GOFLAGS="$(go env GOFLAGS) -vet=off"
export GOFLAGS GONOSUMDB=$module GOWORK=off

version=v0.0.1-git$commit
git init --quiet --bare "$work/deploykit.git"
git -C "$work/deploykit.git" fetch --quiet --update-shallow "$root" "HEAD:refs/tags/$version"
GONOPROXY=$module GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 \
	GIT_CONFIG_KEY_0="url.file://$work/deploykit.git.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
	use from-git "$version"

version=v0.0.1-zip$commit
versions=$work/proxy/$module/@v
mkdir -p "$versions"
echo "$version" >"$versions/list"
echo "{\"Version\": \"$version\"}" >"$versions/$version.info"
git -C "$root" show HEAD:go.mod >"$versions/$version.mod"
# A module's zip leaves out the modules within it.
git -C "$root" archive --format=zip --prefix="$module@$version/" -o "$versions/$version.zip" HEAD -- . ':!test' ':!examples/operators'
GOPROXY="file://$work/proxy,$(go env GOPROXY)" use from-zip "$version"
go test ./bucket ./plain

mkdir "$work/tutorial" && cd "$work/tutorial"
GOPROXY="file://$work/proxy,$(go env GOPROXY)" "$root/hack/tutorial.sh"
go vet -C website-operator ./...
