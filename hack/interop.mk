.PHONY: interop

# Our components against Gardener's own code and API server. The first build takes minutes;
# after that it comes from Go's build cache.
interop:
	$(with-assets) GOGC=400 go test -C test/interop -vet=off ./...
