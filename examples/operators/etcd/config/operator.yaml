apiVersion: v1
kind: Namespace
metadata:
  name: etcd-operator
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: etcd-operator, namespace: etcd-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: etcd-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: etcd-operator}
subjects: [{kind: ServiceAccount, name: etcd-operator, namespace: etcd-operator}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: leader-election, namespace: etcd-operator}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: leader-election, namespace: etcd-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leader-election}
subjects: [{kind: ServiceAccount, name: etcd-operator, namespace: etcd-operator}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: etcd-operator, namespace: etcd-operator}
spec:
  selector:
    matchLabels: {app: etcd-operator}
  template:
    metadata:
      labels: {app: etcd-operator}
    spec:
      serviceAccountName: etcd-operator
      containers:
        - name: operator
          image: etcd-operator:dev
          command: [etcd-operator]
          # Name images of etcd that your cluster can pull.
          args: ["--release=3.5.23=etcd:v3.5.23", "--release=3.6.5=etcd:v3.6.5"]
          resources:
            requests: {cpu: 10m, memory: 64Mi}
          securityContext:
            runAsUser: 65532
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
