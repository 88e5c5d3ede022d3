.PHONY: e2e

# The tests with real pods, on the cluster that E2E_KUBECONFIG names. See docs/e2e.md.
e2e:
	hack/e2e.sh
