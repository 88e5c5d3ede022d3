apiVersion: v1
kind: ConfigMap
metadata: {name: with-empty-lines-at-the-end}
data:
  text: |+
    line
