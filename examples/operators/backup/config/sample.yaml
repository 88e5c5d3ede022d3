apiVersion: backup.examples.deploykit.io/v1alpha1
kind: Repo
metadata: {name: offsite}
spec:
  s3: {endpoint: s3.example.com, bucket: backups}
  secretName: offsite
---
apiVersion: backup.examples.deploykit.io/v1alpha1
kind: BackupConfiguration
metadata: {name: shop}
spec:
  repository: offsite
  schedule: "0 2 * * *"
  keep: {daily: 7, weekly: 4}
  runAsUser: 1000
  targets:
    - {kind: Deployment, name: web, paths: [/data]}
    - {kind: PersistentVolumeClaim, name: uploads}
    - {kind: StatefulSet, name: orders, paths: [/data]}
  drill:
    schedule: "0 4 * * 0"
    target: {kind: StatefulSet, name: orders}
    size: 1Gi
    image: valkey/valkey:8
    command: [sh, -c, "valkey-check-rdb appendonlydir/*.rdb"]
---
apiVersion: backup.examples.deploykit.io/v1alpha1
kind: Database
metadata: {name: orders}
spec:
  image: valkey/valkey:8
  command: [valkey-server, --appendonly, "yes", --appendfsync, always]
  size: 1Gi
  runAsUser: 1000
  repository: offsite
---
apiVersion: backup.examples.deploykit.io/v1alpha1
kind: Volume
metadata: {name: uploads}
spec: {size: 1Gi, runAsUser: 1000, repository: offsite}
