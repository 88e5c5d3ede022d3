apiVersion: v1
kind: ServiceAccount
metadata: {name: shop-backup}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup-shop}
spec:
  schedule: "@yearly"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          serviceAccountName: shop-backup
          containers: [{name: create-session, image: "earlier:1"}]
