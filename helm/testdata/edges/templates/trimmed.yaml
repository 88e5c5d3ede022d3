apiVersion: v1
kind: ConfigMap
metadata: {name: before-a-separator}
data:
  text: |
    line
---
{{- if true }}
apiVersion: v1
kind: ConfigMap
metadata: {name: at-the-end}
data:
  text: |
    line
{{- end -}}
