apiVersion: v1
kind: Namespace
metadata:
  name: jobstrategy-operator
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: jobstrategy-operator, namespace: jobstrategy-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: jobstrategy-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: jobstrategy-operator}
subjects: [{kind: ServiceAccount, name: jobstrategy-operator, namespace: jobstrategy-operator}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: leader-election, namespace: jobstrategy-operator}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: leader-election, namespace: jobstrategy-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leader-election}
subjects: [{kind: ServiceAccount, name: jobstrategy-operator, namespace: jobstrategy-operator}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: jobstrategy-operator, namespace: jobstrategy-operator}
spec:
  selector:
    matchLabels: {app: jobstrategy-operator}
  template:
    metadata:
      labels: {app: jobstrategy-operator}
    spec:
      serviceAccountName: jobstrategy-operator
      containers:
        - name: operator
          image: jobstrategy-operator:dev
          command: [jobstrategy]
          resources:
            requests: {cpu: 10m, memory: 64Mi}
          securityContext:
            runAsUser: 65532
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
