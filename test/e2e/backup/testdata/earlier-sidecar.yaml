# The earlier operator's patch. Pods can stay only because it is what this operator would add.
spec:
  template:
    spec:
      shareProcessNamespace: true
      volumes: [{name: data, emptyDir: {}}, {name: backup-scratch, emptyDir: {}}]
      containers:
        - name: app
        - name: backup
          image: {{ .Image }}
          command: [backup]
          args: [agent, --configuration=shop, --host=deployment-web, "--", /data]
          env:
            - {name: RESTIC_REPOSITORY, value: "s3:http://{{ .Endpoint }}/backups/team/{{ .Path }}"}
            - {name: RESTIC_PASSWORD, valueFrom: {secretKeyRef: {name: offsite, key: RESTIC_PASSWORD}}}
            - {name: AWS_ACCESS_KEY_ID, valueFrom: {secretKeyRef: {name: offsite, key: AWS_ACCESS_KEY_ID}}}
            - {name: AWS_SECRET_ACCESS_KEY, valueFrom: {secretKeyRef: {name: offsite, key: AWS_SECRET_ACCESS_KEY}}}
            - {name: RESTIC_CACHE_DIR, value: /run/restic/scratch}
            - {name: TMPDIR, value: /run/restic/scratch}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
          volumeMounts:
            - {name: backup-scratch, mountPath: /run/restic/scratch}
            - {name: data, mountPath: /data, readOnly: true}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext: {{ .Restricted }}
