apiVersion: apps/v1
kind: Deployment
metadata: {name: provider-s3, namespace: provider-s3}
spec:
  # Both answer the webhook; the leader also serves BackupEntries.
  replicas: 2
  selector:
    matchLabels: {app: provider-s3}
  template:
    metadata:
      labels: {app: provider-s3}
    spec:
      serviceAccountName: provider-s3
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: provider
        image: provider-s3:dev
        args: ["--probe-address=:8081", "--webhook-host="]
        ports:
        - {name: webhook, containerPort: 9443}
        livenessProbe:
          httpGet: {path: /healthz, port: 8081}
        readinessProbe:
          httpGet: {path: /readyz, port: 8081}
        resources:
          requests: {cpu: 10m, memory: 64Mi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata: {name: provider-s3, namespace: provider-s3}
spec:
  selector: {app: provider-s3}
  ports:
  - {port: 443, targetPort: webhook}
