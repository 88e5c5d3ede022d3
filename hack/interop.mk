.PHONY: interop

# Our components against Gardener's own code and API server. The first build takes about ten minutes;
# after that it comes from Go's build cache.
interop:
	$(with-assets) go test -C test/interop ./...
