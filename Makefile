# Tools and servers are fetched on first use, into ${XDG_CACHE_HOME:-~/.cache}/deploykit.

.PHONY: test test-long test-operators test-race test-real test-versions demo lint soak soak-guards outside apidiff generate

# The assignment stands alone so that a failed fetch stops the recipe.
with-assets = assets=$$(hack/test-assets.sh) && KUBEBUILDER_ASSETS="$$assets"

# The tests of the library and of the example operators, on real API servers.
test:
	$(with-assets) hack/test.sh

# What "make test" would take too long over, such as a crash at every write of every component.
test-long:
	$(with-assets) hack/test-long.sh library

# The same for the example operators, and for operatortest's seeded bugs. Together they would take CI past its time.
test-operators:
	$(with-assets) hack/test-long.sh operators

# "make test" with the race detector in every package.
test-race:
	$(with-assets) hack/test-race.sh

# The tests on other projects' files, which are in ../shared/data and not in this repository.
test-real:
	$(with-assets) hack/test-real.sh

# The tests on the oldest and the newest Kubernetes. VERSIONS and PACKAGES narrow the run, such as
# VERSIONS=1.31 PACKAGES='./job -run TTL'.
VERSIONS ?= 1.31 1.37
test-versions:
	hack/test-versions.sh "$(VERSIONS)" $(PACKAGES)

# The quickstart, on two control planes of its own.
demo:
	$(with-assets) GOGC=400 go run ./examples/quickstart

# golangci-lint, go vet and a tidy check, in every module.
lint:
	hack/lint.sh

# Many random operators under operatortest. A failure prints the values that repeat it.
OPERATORS ?= 300
FIRST ?= 1
soak:
	$(with-assets) GOGC=400 go test ./internal/tests/operators -count=1 -v -timeout=0 -parallel=5 -run RandomOperatorsKeep \
		-operators.first=$(FIRST) -operators.count=$(OPERATORS) -operators.sequence='$(SEQUENCE)'

# The random operators must find the loss when a guard is switched off.
soak-guards:
	$(with-assets) hack/soak-guards.sh

# A module outside the checkout gets the last commit from a git URL and from a module zip, and uses it.
# Another follows the tutorial.
outside:
	$(with-assets) hack/outside.sh

# What has changed in the exported API since the commit BASE.
apidiff:
	hack/apidiff.sh $(BASE)

# The CRDs of backupentrytest, and the examples' CRDs, deep copies and roles.
generate:
	hack/generate-crds.sh
	hack/generate-examples.sh

include $(wildcard hack/*.mk)
