# Give the repository its registry here, or in the file that IMAGEVECTOR_OVERWRITE names.
images:
- name: etcd-backup-restore
  repository: gardener/etcdbrctl
  tag: v0.43.0
