{{- if .Values.hooks }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: script
  annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-weight: "-1"}
{{- range $name, $events := dict "prepare" "pre-install,pre-upgrade" "seed" "post-install" "drain" "pre-delete" "sweep" "post-delete" "check" "test" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  annotations:
    helm.sh/hook: {{ $events | quote }}
    helm.sh/hook-delete-policy: hook-succeeded,hook-failed
spec:
  ttlSecondsAfterFinished: 0
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: hook, image: {{ $.Values.image | quote }}}
{{- end }}
{{- end }}
