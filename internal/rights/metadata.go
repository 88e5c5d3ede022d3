package rights

import (
	"cmp"
	"strings"
)

// grantingMarks begin the labels and annotations from which Kubernetes, or a common add-on, takes rights.
var grantingMarks = []string{
	// Confinement.
	"container.apparmor.security.beta.kubernetes.io/", "container.seccomp.security.alpha.kubernetes.io/", "seccomp.security.alpha.kubernetes.io/",
	"pod-security.kubernetes.io/", "openshift.io/required-scc", "openshift.io/sa.scc.", "security.openshift.io/", "io.kubernetes.cri-o.",
	"scheduler.alpha.kubernetes.io/",
	// Identities.
	"kubernetes.io/service-account.", "kubernetes.io/enforce-mountable-secrets", "eks.amazonaws.com/role-arn", "iam.amazonaws.com/", "iam.gke.io/",
	"azure.workload.identity/", "aadpodidbinding", "vault.hashicorp.com/", "serviceaccount.resources.gardener.cloud/",
	// Networks.
	"k8s.v1.cni.cncf.io/networks", "v1.multus-cni.io/", "networking.gardener.cloud/", "networking.resources.gardener.cloud/",
}

func inMetadata(metadata node) *WideningError {
	return cmp.Or(inMarks(metadata.at("labels")), inMarks(metadata.at("annotations")), inOwners(metadata))
}

// inOwners is for a template, whose owners a controller copies to what it makes. A claim goes when those have gone.
func inOwners(metadata node) *WideningError {
	const effect = "chooses with what the garbage collector deletes an object"
	owners := metadata.at("ownerReferences")
	return cmp.Or(owners.set(effect), metadata.at("name").changedIf(!isEmpty(owners.after), effect))
}

func inMarks(marks node) *WideningError {
	return first(marks.keys(), func(name string) *WideningError {
		// A ClusterRole with such a label gives its rules to another, such as to "edit".
		aggregates := strings.Contains(name, "aggregate-to")
		return marks.at(name).changedIf(aggregates || hasAnyPrefix(name, grantingMarks...), "decides on rights")
	})
}
