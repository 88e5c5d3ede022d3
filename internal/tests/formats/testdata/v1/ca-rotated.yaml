apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"ca/ca","objects":[{"version":"v1","kind":"Secret","namespace":"ca-rotated","name":"ca","removal":"keep"}],"notes":{"created":"key=second"}},{"name":"certificate/tls","objects":[{"version":"v1","kind":"Secret","namespace":"ca-rotated","name":"tls","removal":"delete"}]},{"name":"resources/server","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"ca-rotated","name":"server","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///ca-rotated/owner/
  creationTimestamp: "2026-12-31T07:48:25Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:record.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:deploykit.io/owner: {}
        f:labels:
          .: {}
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:25Z"
  name: deploykit-owner-034d27e7a7cf
  namespace: ca-rotated
  resourceVersion: "2453"
  uid: cb35ea5b-2ab6-4271-97e8-880383bb5b78
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVWEhTSHhlYk5yVHFTWGY0Vng2WmdOVWlRK2FVd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRGRrWldKa01Ea3dOalZoTnpFeVpUY3dIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFOMlJsWW1Rd09UQTJOV0UzTVRKbE56QlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJQMXMKeWhzZWJKbkRzZjdLUlI4Z3pCRmhWZjVzSWU2MG4rMkg1R3VpYTNGYlRNdlJJcEd4WXlPWWJ4QmJ4SGdXZHA4UwpYcUlEVzZzTGxyUDR1aWZxSlNHalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlNHUUIrK2JwRkQvRDIvRjR2TGtQNWQ2Ynozc1RBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpRUE3WEU1YzF2UmpBd2U5VG81b0FuTzhHd1N6MVpHb1J4RG5wL2N5TStLUlRRQ0lHZVRreVFaamhHRApDMEFzUXlqMkxDWlNkZFpYZUlJRnBmVW14TlRFZmZUTQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVWEhTSHhlYk5yVHFTWGY0Vng2WmdOVWlRK2FVd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRGRrWldKa01Ea3dOalZoTnpFeVpUY3dIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFOMlJsWW1Rd09UQTJOV0UzTVRKbE56QlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJQMXMKeWhzZWJKbkRzZjdLUlI4Z3pCRmhWZjVzSWU2MG4rMkg1R3VpYTNGYlRNdlJJcEd4WXlPWWJ4QmJ4SGdXZHA4UwpYcUlEVzZzTGxyUDR1aWZxSlNHalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlNHUUIrK2JwRkQvRDIvRjR2TGtQNWQ2Ynozc1RBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpRUE3WEU1YzF2UmpBd2U5VG81b0FuTzhHd1N6MVpHb1J4RG5wL2N5TStLUlRRQ0lHZVRreVFaamhHRApDMEFzUXlqMkxDWlNkZFpYZUlJRnBmVW14TlRFZmZUTQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ2J5b1FkekplQmxFWTAvRXAKS2NERjBOTGZjQnRZZ0QranJLbjlyZGFuditXaFJBTkNBQVQ5Yk1vYkhteVp3N0greWtVZklNd1JZVlgrYkNIdQp0Si90aCtScm9tdHhXMHpMMFNLUnNXTWptRzhRVzhSNEZuYWZFbDZpQTF1ckM1YXorTG9uNmlVaAotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: ca/ca
    deploykit.io/digest: 4d12c2c0d6b583937424056b0daba33d
    deploykit.io/not-after: "2035-12-30T00:00:00Z"
    deploykit.io/owner: test-operator///ca-rotated/owner/
    deploykit.io/rotation-key: second
  creationTimestamp: "2026-12-31T07:48:25Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:ca.crt: {}
        f:tls.crt: {}
        f:tls.key: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/not-after: {}
          f:deploykit.io/owner: {}
          f:deploykit.io/rotation-key: {}
        f:labels:
          f:deploykit.io/operator: {}
      f:type: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:27Z"
  name: ca
  namespace: ca-rotated
  resourceVersion: "2519"
  uid: 88e9aeb3-910d-4c64-b3ad-3373e9c6faf3
type: kubernetes.io/tls
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVWEhTSHhlYk5yVHFTWGY0Vng2WmdOVWlRK2FVd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRGRrWldKa01Ea3dOalZoTnpFeVpUY3dIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFOMlJsWW1Rd09UQTJOV0UzTVRKbE56QlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJQMXMKeWhzZWJKbkRzZjdLUlI4Z3pCRmhWZjVzSWU2MG4rMkg1R3VpYTNGYlRNdlJJcEd4WXlPWWJ4QmJ4SGdXZHA4UwpYcUlEVzZzTGxyUDR1aWZxSlNHalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlNHUUIrK2JwRkQvRDIvRjR2TGtQNWQ2Ynozc1RBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpRUE3WEU1YzF2UmpBd2U5VG81b0FuTzhHd1N6MVpHb1J4RG5wL2N5TStLUlRRQ0lHZVRreVFaamhHRApDMEFzUXlqMkxDWlNkZFpYZUlJRnBmVW14TlRFZmZUTQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJxVENDQVUrZ0F3SUJBZ0lVZm9CRG9Bb3RHZUV5YlAyUmlFajVKeURRV0w4d0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRGRrWldKa01Ea3dOalZoTnpFeVpUY3dIaGNOTWpZdwpNVEF4TURBMU5UQXdXaGNOTWpZd05EQXhNREV3TURBd1dqQU9NUXd3Q2dZRFZRUURFd04wYkhNd1dUQVRCZ2NxCmhrak9QUUlCQmdncWhrak9QUU1CQndOQ0FBUWV0QlM1YUFiTCtmNFJpU1N0eTBjNC96MjRkWVozMUMrek5heWIKcEZoRVhEWnRrL3lROXpCbUs5cGk5ZURuTXNDaDlnZmlVU2tTYlZxYlZYUmw0ZjZtbzNFd2J6QU9CZ05WSFE4QgpBZjhFQkFNQ0I0QXdIUVlEVlIwbEJCWXdGQVlJS3dZQkJRVUhBd0VHQ0NzR0FRVUZCd01DTUF3R0ExVWRFd0VCCi93UUNNQUF3SHdZRFZSMGpCQmd3Rm9BVWhrQWZ2bTZSUS93OXZ4ZUx5NUQrWGVtODk3RXdEd1lEVlIwUkJBZ3cKQm9JRWMyaHZjREFLQmdncWhrak9QUVFEQWdOSUFEQkZBaUJ0eWw0dVFDdTE4NWt4WTNuYm02WWFJNzZONzhPQgpQc1I2K0xTK1ZaSHY5UUloQUk4MWVxdkYzSUt6VXA5Kyt2cmRIbndpdWRiRFlHbzUvcVBJL3dmU0lmVFIKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ2s3Wnk3WmRzZVJ2dnM0LzAKeUM4V1NNT29ZVDNuZk1HcVRMN1A1emd0MHlTaFJBTkNBQVFldEJTNWFBYkwrZjRSaVNTdHkwYzQvejI0ZFlaMwoxQyt6TmF5YnBGaEVYRFp0ay95UTl6Qm1LOXBpOWVEbk1zQ2g5Z2ZpVVNrU2JWcWJWWFJsNGY2bQotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: certificate/tls
    deploykit.io/digest: e8e7af8dae015b59b6d00c2a70e36b27
    deploykit.io/not-after: "2026-04-01T01:00:00Z"
    deploykit.io/owner: test-operator///ca-rotated/owner/
  creationTimestamp: "2026-12-31T07:48:25Z"
  labels:
    deploykit.io/issuer: 6959097001d10501
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:ca.crt: {}
        f:tls.crt: {}
        f:tls.key: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/not-after: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/issuer: {}
          f:deploykit.io/operator: {}
      f:type: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:27Z"
  name: tls
  namespace: ca-rotated
  resourceVersion: "2520"
  uid: 242aedf2-9e1a-4023-a2e9-2dd54ab51ca9
type: kubernetes.io/tls
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/server
    deploykit.io/config: Secret/tls=3db893ce94ffcbbf@1775005200
    deploykit.io/digest: c56d92c789bf375706e1d72e0b605acc
    deploykit.io/owner: test-operator///ca-rotated/owner/
    deployment.kubernetes.io/revision: "4"
  creationTimestamp: "2026-12-31T07:48:25Z"
  generation: 4
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/config: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:annotations:
              f:deploykit.io/config: {}
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:envFrom: {}
                f:image: {}
                f:name: {}
                f:volumeMounts:
                  k:{"mountPath":"/data"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
            f:volumes:
              k:{"name":"data"}:
                .: {}
                f:emptyDir: {}
                f:name: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:28Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deployment.kubernetes.io/revision: {}
      f:status:
        f:availableReplicas: {}
        f:conditions:
          .: {}
          k:{"type":"Available"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Progressing"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:updatedReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:28Z"
  name: server
  namespace: ca-rotated
  resourceVersion: "2541"
  uid: 09476ba9-ef87-4136-9890-fb472b7fa500
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: server
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        deploykit.io/config: Secret/tls=3db893ce94ffcbbf@1775005200
      labels:
        app: server
    spec:
      containers:
      - envFrom:
        - secretRef:
            name: tls
        image: app:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /data
          name: data
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes:
      - emptyDir: {}
        name: data
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:25Z"
    lastUpdateTime: "2026-12-31T07:48:25Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:25Z"
    lastUpdateTime: "2026-12-31T07:48:28Z"
    message: ReplicaSet "server-5c5cf8cb7f" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 4
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
