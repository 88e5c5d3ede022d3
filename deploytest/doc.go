// Package deploytest runs tests against a real Kubernetes API server on loopback.
//
// [Start] launches etcd and kube-apiserver from the directory that
// KUBEBUILDER_ASSETS names. That takes seconds, so share one [ControlPlane] per
// test package through [Main], and give each test its own namespace.
//
// # Stand-ins
//
// There is no kubelet or controller manager, and no container ever runs.
// Stand-ins write what those would have written:
//
//   - Deployments, StatefulSets and DaemonSets become ready and Jobs complete,
//     unless [ControlPlane.Script] says otherwise. A Job has one Pod, and honours
//     its suspension, deadline and TTL. A workload has a Pod only while it is
//     scripted to be in trouble, and never a ReplicaSet or claims of its own.
//   - Claims become Bound, without a volume, unless their StorageClass is missing
//     or waits for a first consumer that no Pod or workload is yet. An Event then
//     says so. A deleted claim goes at once, in use or not.
//   - Garbage is collected by owner reference, for custom kinds too.
//   - A deleted namespace is emptied and removed.
//
// CronJobs are never scheduled.
//
// # Faults
//
// A [Tap] counts a client's requests and makes chosen ones go wrong.
package deploytest
