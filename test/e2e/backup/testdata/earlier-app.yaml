apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: app
          image: {{ .Image }}
          command: [sleep, "3600"]
          volumeMounts: [{name: data, mountPath: /data}]
          securityContext: {{ .Restricted }}
      volumes: [{name: data}]
