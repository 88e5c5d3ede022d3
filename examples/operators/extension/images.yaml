# Give etcd-backup-restore its registry here, or in the file that IMAGEVECTOR_OVERWRITE names.
images:
- name: etcd-backup-restore
  repository: gardener/etcdbrctl
  tag: v0.43.0
- name: volume-agent
  repository: registry.k8s.io/kube-state-metrics/kube-state-metrics
  tag: v2.20.0
