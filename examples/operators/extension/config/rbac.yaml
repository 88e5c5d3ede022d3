apiVersion: v1
kind: Namespace
metadata:
  name: provider-s3
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: provider-s3, namespace: provider-s3}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: provider-s3}
rules:
- {apiGroups: [extensions.gardener.cloud], resources: [backupentries, extensions], verbs: [get, list, watch, patch]}
- {apiGroups: [extensions.gardener.cloud], resources: [backupentries/status, extensions/status], verbs: [patch]}
- {apiGroups: [extensions.gardener.cloud], resources: [clusters], verbs: [get]}
- {apiGroups: [""], resources: [namespaces], verbs: [get]}
# To read an entry's credentials, and hold them with a finalizer.
- {apiGroups: [""], resources: [secrets], verbs: [get, patch]}
# A server-side apply names its object, so even create can be limited.
- {apiGroups: [""], resources: [secrets], resourceNames: [etcd-backup, source-etcd-backup], verbs: [create, delete]}
# For each Extension's record, and the kubeconfig of its shoot.
- {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [secrets], resourceNames: [gardener], verbs: [list, watch]}
- {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], verbs: [get, list, watch]}
- {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], resourceNames: [provider-s3], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: provider-s3}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: provider-s3}
subjects:
- {kind: ServiceAccount, name: provider-s3, namespace: provider-s3}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: provider-s3, namespace: provider-s3}
rules:
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
- {apiGroups: [""], resources: [events], verbs: [create, patch]}
# For the webhook's CA and certificate, their record, and the consumers that a rotation waits for.
- {apiGroups: [""], resources: [configmaps, secrets], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [apps], resources: [daemonsets, deployments, statefulsets], verbs: [get, list, watch]}
- {apiGroups: [batch], resources: [cronjobs], verbs: [list]}
- {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: provider-s3, namespace: provider-s3}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: provider-s3}
subjects:
- {kind: ServiceAccount, name: provider-s3, namespace: provider-s3}
