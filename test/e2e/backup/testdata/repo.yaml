apiVersion: v1
kind: Secret
metadata: {name: offsite}
stringData: {RESTIC_PASSWORD: "pass:word $HOME", AWS_ACCESS_KEY_ID: the-id, AWS_SECRET_ACCESS_KEY: the-key}
---
apiVersion: backup.examples.deploykit.io/v1alpha1
kind: Repo
metadata: {name: offsite}
spec:
  secretName: offsite
  s3: {scheme: http, endpoint: "{{ .Endpoint }}", bucket: backups, prefix: team}
