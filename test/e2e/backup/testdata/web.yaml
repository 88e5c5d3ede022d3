# An application with one claim at a path that needs care, and another that is backed up on its own.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  strategy: {type: Recreate}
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
          volumeMounts:
            - {name: data, mountPath: "/srv/my $(POD_NAME)"}
            - {name: uploads, mountPath: /uploads}
          securityContext: {{ .Restricted }}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}
        - {name: uploads, persistentVolumeClaim: {claimName: uploads}}
