apiVersion: v1
kind: Namespace
metadata:
  name: app-operator
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: app-operator, namespace: app-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: app-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: app-operator}
subjects: [{kind: ServiceAccount, name: app-operator, namespace: app-operator}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: leader-election, namespace: app-operator}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: leader-election, namespace: app-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leader-election}
subjects: [{kind: ServiceAccount, name: app-operator, namespace: app-operator}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app-operator, namespace: app-operator}
spec:
  selector:
    matchLabels: {app: app-operator}
  template:
    metadata:
      labels: {app: app-operator}
    spec:
      serviceAccountName: app-operator
      containers:
        - name: operator
          image: app-operator:dev
          command: [app-operator]
          # The sample has its descriptor in a ConfigMap. For tenants that you do not trust, replace this
          # flag by one such as --registry=https://registry.example.com/api/v2.
          args: [--allow-descriptor-override]
          envFrom:
            - secretRef: {name: registry, optional: true} # REGISTRY_USERNAME and REGISTRY_PASSWORD
          resources:
            requests: {cpu: 10m, memory: 64Mi}
          securityContext:
            runAsUser: 65532
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
