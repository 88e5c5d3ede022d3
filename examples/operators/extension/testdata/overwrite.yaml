images:
- {name: etcd-backup-restore, repository: mirror/etcdbrctl, tag: for-1.33, targetVersion: 1.33.x}
