.PHONY: bench bench-counts

# deploykit beside its peers. BENCH passes flags, such as BENCH='-only deploy -rounds 3'; without any, the chart is drawn.
# The tag adds Gardener, kro and Helm, which CI has no time to compile.
bench:
	cd test/bench && export KUBEBUILDER_ASSETS && KUBEBUILDER_ASSETS=$$(../../hack/test-assets.sh) && \
		go run -tags peers . $(or $(BENCH),-svg ../../docs/performance.svg)
	go test ./template -run '^$$' -bench PodTemplate -benchmem -count 7

# What of the benchmark can be asserted: the counts of requests, watches and modules.
bench-counts:
	$(with-assets) go test -C test/bench -vet=off -v ./...
