# An application whose volumes are root's until its fsGroup applies.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: store}
spec:
  selector:
    matchLabels: {app: store}
  template:
    metadata:
      labels: {app: store}
    spec:
      terminationGracePeriodSeconds: 1
      securityContext: {fsGroup: 1000}
      containers:
        - name: app
          image: {{ .Image }}
          command: [sleep, "3600"]
          volumeMounts: [{name: data, mountPath: /data}, {name: uploads, mountPath: /uploads}]
          securityContext: {{ .Restricted }}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}
        - {name: uploads, persistentVolumeClaim: {claimName: uploads}}
