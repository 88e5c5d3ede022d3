apiVersion: v1
kind: Pod
metadata:
  name: s3
  labels: {app: s3}
spec:
  terminationGracePeriodSeconds: 1
  containers:
    - name: rclone
      image: {{ .Image }}
      command: [rclone, serve, s3, /store, "--addr=:9000", "--auth-key=the-id,the-key", --config=/dev/null]
      env: [{name: HOME, value: /tmp}]
      readinessProbe: {tcpSocket: {port: 9000}, periodSeconds: 1}
      volumeMounts: [{name: store, mountPath: /store/backups}] # A directory is a bucket.
      securityContext: {{ .Restricted }}
  volumes: [{name: store}]
---
apiVersion: v1
kind: Service
metadata: {name: s3}
spec:
  selector: {app: s3}
  ports: [{port: 9000}]
