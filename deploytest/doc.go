// Package deploytest runs tests against a real Kubernetes API server on loopback.
//
// [Start] launches etcd and kube-apiserver from the directory that
// KUBEBUILDER_ASSETS names. That takes seconds, so share one [ControlPlane] per
// test package through [Main], and give each test its own namespace.
//
// # Stand-ins
//
// No container ever runs. By default there is no controller manager either, and
// stand-ins write what the controllers and a kubelet would have written:
//
//   - Deployments, StatefulSets and DaemonSets become ready and Jobs complete,
//     unless [ControlPlane.Script] or [ControlPlane.ScriptImage] says otherwise. A Job has one Pod, and honours
//     its suspension, deadline and TTL. A workload has a Pod only while it is
//     scripted to have a problem, and never a ReplicaSet or claims of its own.
//   - Claims become Bound, without a volume, unless their StorageClass is missing
//     or waits for a first consumer that no Pod or workload is yet. An Event then
//     says so. A deleted claim goes at once, in use or not.
//   - A PodDisruptionBudget counts the replicas of the workloads that it selects.
//   - A HorizontalPodAutoscaler finds its metrics on target, so it scales only to
//     keep within its minimum and maximum.
//   - Garbage is collected by owner reference, for custom kinds too.
//   - A deleted namespace is emptied and removed.
//
// CronJobs are never scheduled.
//
// # Real controllers
//
// [Options.ControllerManager] runs kube-controller-manager with its controllers for
// garbage, workloads, Jobs and their TTL, CronJobs, namespaces, disruption budgets,
// resource quotas, ClusterRole aggregation, service accounts, and the binding and
// protection of volumes. These stand-ins remain:
//
//   - The scheduler puts every Pod on the one Node, once the Pod's claims are bound.
//     It ignores selectors, affinities and resources.
//   - The kubelet reports on a Pod as [ControlPlane.Script] says, and ends a deleted
//     Pod at once. It does not look for the Pod's ConfigMaps and Secrets. A Pod
//     that names another Node is left alone, so a deleted one keeps shutting down.
//   - Storage provisions, expands and deletes volumes for every StorageClass with an
//     external provisioner. The default StorageClass is "standard".
//   - The autoscaler is as above, since there are no metrics.
//
// The garbage collector knows the CRDs of [Options] from the start. It takes up to
// 30 seconds to discover one that is installed later.
//
// # Faults
//
// A [Tap] counts a client's requests and makes chosen ones go wrong.
package deploytest
