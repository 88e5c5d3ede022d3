apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  # The provider fills in the caBundle.
  name: provider-s3
webhooks:
- name: etcd.provider-s3.deploykit.io
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  clientConfig:
    service: {namespace: provider-s3, name: provider-s3, path: /etcd}
  namespaceSelector:
    matchLabels: {backup.gardener.cloud/provider: s3}
  rules:
  - {apiGroups: [apps], apiVersions: [v1], resources: [statefulsets], operations: [CREATE, UPDATE]}
  # Other StatefulSets can then be written while the provider is down.
  matchConditions:
  - {name: etcd, expression: "object.metadata.?name.orValue('') in ['etcd-main', 'etcd-events']"}
  - name: not-by-etcd-druid
    expression: >-
      !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.apiVersion.startsWith('druid.gardener.cloud/')) &&
      object.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') != 'etcd-druid'
