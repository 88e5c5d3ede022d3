apiVersion: jobstrategy.examples.deploykit.io/v1alpha1
kind: Strategy
metadata: {name: announce}
spec:
  template:
    spec:
      containers:
        - name: backup
          image: busybox:1.37
          command: [echo]
          args: ["{{ .Release.Name }} has {{ .Values.replicas }} replicas, and goes to {{ .Storage.Name }}"]
---
apiVersion: jobstrategy.examples.deploykit.io/v1alpha1
kind: BackupJob
metadata: {name: first}
spec:
  applicationRef: {apiGroup: apps, kind: Deployment, name: web}
  storageRef: {kind: ConfigMap, name: bucket}
  strategyRef: {apiGroup: jobstrategy.examples.deploykit.io, kind: Strategy, name: announce}
