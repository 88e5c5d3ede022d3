.PHONY: bench bench-counts

# deploykit beside its peers. BENCH passes flags, such as BENCH='-only deploy -rounds 3'.
bench:
	cd test/bench && export KUBEBUILDER_ASSETS && KUBEBUILDER_ASSETS=$$(../../hack/test-assets.sh) && go run . $(BENCH)
	go test ./template -run '^$$' -bench PodTemplate -benchmem -count 7
	$(with-assets) go test ./helm -run '^$$' -bench Chart -count 5

# What of the benchmark can be asserted: the counts of requests, watches and modules.
bench-counts:
	$(with-assets) go test -C test/bench -vet=off -v ./...
