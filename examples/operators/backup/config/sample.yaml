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
