apiVersion: v1
kind: Pod
metadata: {name: CLAIM}
spec:
  terminationGracePeriodSeconds: 1
  containers:
    - name: app
      image: {{ .Image }}
      command: [sleep, "3600"]
      volumeMounts: [{name: data, mountPath: /data}]
      securityContext: {{ .Restricted }}
  volumes: [{name: data, persistentVolumeClaim: {claimName: CLAIM}}]
