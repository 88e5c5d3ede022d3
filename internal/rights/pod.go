package rights

import (
	"cmp"
	"slices"
	"strings"
)

const (
	reachesNode = "gives access to the node"
	reachesData = "reaches data that may be someone else's"
)

var containerLists = []string{"initContainers", "containers", "ephemeralContainers"}

// inPod judges a map that may be a pod's spec. A custom resource may have a container's fields there too.
func inPod(pod node) *WideningError {
	return cmp.Or(
		pod.at("hostNetwork").switchedOn(reachesNode),
		pod.at("hostPID").switchedOn(reachesNode),
		pod.at("hostIPC").switchedOn(reachesNode),
		pod.at("hostUsers").loosened(false, "runs with the node's users"),
		pod.at("shareProcessNamespace").switchedOn("lets containers into each other's processes"),
		pod.at("runtimeClassName").changed("chooses the sandbox"),
		pod.at("resourceClaims").added("claims a device"),
		pod.at("ephemeralContainers").added("adds an ephemeral container"),
		inAccount(pod),
		inPlacement(pod),
		inVolumes(pod),
		inContainer(pod, pod),
		first(containerLists, func(list string) *WideningError {
			return first(pod.at(list).items("name"), func(c node) *WideningError { return inPodsContainer(pod, c) })
		}),
	)
}

func inAccount(pod node) *WideningError {
	const effect = "chooses the service account"
	// A custom resource may describe its account in a map.
	_, isDescribed := pod.at("serviceAccount").after.(map[string]any)
	return cmp.Or(
		pod.at("serviceAccountName").widensIf(accountOf(pod.before) != accountOf(pod.after), effect),
		pod.at("serviceAccount").changedIf(isDescribed, effect),
		pod.at("automountServiceAccountToken").loosened(false, "mounts the service account's token"),
		pod.at("imagePullSecrets").widensIf(pod.elsewhere && len(pod.at("imagePullSecrets").newItems()) > 0, reachesData),
	)
}

const defaultAccount = "default"

func accountOf(pod any) string {
	return cmp.Or(textAt(pod, "serviceAccountName"), textAt(pod, "serviceAccount"), defaultAccount)
}

func inPlacement(pod node) *WideningError {
	class := pod.at("priorityClassName")
	return cmp.Or(
		pod.at("nodeName").set("passes by the scheduler"),
		class.changedIf(strings.HasPrefix(textAt(class.after), "system-"), "lets the pod evict any other"),
		pod.at("tolerations").widensIf(slices.ContainsFunc(pod.at("tolerations").newItems(), admitsToControlPlane), "lets the pod onto the control plane's nodes"),
	)
}

func admitsToControlPlane(toleration any) bool {
	key := textAt(toleration, "key")
	return key == "" || key == "node-role.kubernetes.io/control-plane" || key == "node-role.kubernetes.io/master"
}

func containersOf(pod any) (all []any) {
	for _, list := range containerLists {
		all = append(all, asList(valueAt(pod, list))...)
	}
	return all
}
