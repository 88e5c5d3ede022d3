# Tools and servers are fetched on first use, into ${XDG_CACHE_HOME:-~/.cache}/deploykit.

.PHONY: test demo lint generate

# The assignment stands alone so that a failed fetch stops the recipe.
with-assets = assets=$$(hack/test-assets.sh) && KUBEBUILDER_ASSETS="$$assets"

# The library's tests, on real API servers.
test:
	$(with-assets) go test -race ./...

# The quickstart, on two control planes of its own.
demo:
	$(with-assets) go run ./examples/quickstart

# golangci-lint, go vet and a tidy check, in every module.
lint:
	hack/lint.sh

# The CRDs of backupentrytest. Run it after upgrading Gardener's API types.
generate:
	hack/generate-crds.sh
