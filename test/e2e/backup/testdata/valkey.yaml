# It saves nothing by itself, so what it has after a restart is from the dump.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: valkey}
spec:
  selector:
    matchLabels: {app: valkey}
  template:
    metadata:
      labels: {app: valkey}
    spec:
      securityContext: {fsGroup: 1000}
      containers:
        - name: app
          image: VALKEY_IMAGE
          command: [valkey-server, --dir, /data, --save, "", --repl-diskless-sync-delay, "0", --requirepass, $(REDISCLI_AUTH)]
          env: [{name: REDISCLI_AUTH, value: from-the-app}]
          readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /data}]
          securityContext: {{ .Restricted }}
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
