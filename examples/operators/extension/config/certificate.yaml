apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: self-signed, namespace: provider-s3}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: webhook, namespace: provider-s3}
spec:
  secretName: webhook-tls
  dnsNames: [provider-s3.provider-s3.svc]
  issuerRef: {name: self-signed}
