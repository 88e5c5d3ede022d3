# Tools and servers are fetched on first use, into ${XDG_CACHE_HOME:-~/.cache}/deploykit.

.PHONY: test demo lint soak generate

# The assignment stands alone so that a failed fetch stops the recipe.
with-assets = assets=$$(hack/test-assets.sh) && KUBEBUILDER_ASSETS="$$assets"

# The tests of the library and of the example operators, on real API servers.
test:
	$(with-assets) hack/test.sh

# The quickstart, on two control planes of its own.
demo:
	$(with-assets) go run ./examples/quickstart

# golangci-lint, go vet and a tidy check, in every module.
lint:
	hack/lint.sh

# The model test, for long. A failure prints the seed that repeats it.
SEQUENCES ?= 200
SEED ?= 0
soak:
	$(with-assets) go test ./internal/model -count=1 -v -timeout=0 -rapid.checks=$(SEQUENCES) -rapid.steps=25 -rapid.seed=$(SEED)

# The CRDs of backupentrytest. Run it after upgrading Gardener's API types.
generate:
	hack/generate-crds.sh

include $(wildcard hack/*.mk)
