apiVersion: etcd.examples.deploykit.io/v1alpha1
kind: Etcd
metadata: {name: store}
spec:
  version: 3.6.5
  storage: 1Gi
  overrides:
    - patch: |
        spec:
          template:
            spec:
              containers:
                - name: etcd
                  resources:
                    requests: {cpu: 100m, memory: 256Mi}
