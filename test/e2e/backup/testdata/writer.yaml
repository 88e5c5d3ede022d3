# It prints the id of each row that Valkey has acknowledged, and ends when it is refused.
apiVersion: v1
kind: Pod
metadata: {name: writer}
spec:
  restartPolicy: Never
  containers:
    - name: app
      image: {{ .Image }}
      command: [valkey-cli, -h, POD_IP, -r, "-1", -i, "0.02", xadd, rows, "*", column, value]
      securityContext: {{ .Restricted }}
