# The descriptor, which needs --allow-descriptor-override. Without this ConfigMap it comes from --registry.
apiVersion: v1
kind: ConfigMap
metadata: {name: web-descriptor}
data:
  dogu.json: |
    {"Name": "example/web", "Version": "2.4", "Image": "httpd", "HealthChecks": [{"Type": "tcp", "Port": 80}]}
---
apiVersion: app.examples.deploykit.io/v1alpha1
kind: App
metadata: {name: web}
spec:
  name: example/web
  version: "2.4"
  config:
    container_config/memory_limit: 128m
