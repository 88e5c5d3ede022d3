apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"ca/ca","objects":[{"version":"v1","kind":"Secret","namespace":"ca-at-rest","name":"ca","removal":"keep"}],"notes":{"created":"key=first"}},{"name":"certificate/tls","objects":[{"version":"v1","kind":"Secret","namespace":"ca-at-rest","name":"tls","removal":"delete"}]},{"name":"resources/server","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"ca-at-rest","name":"server","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///ca-at-rest/owner/
  creationTimestamp: "2026-12-31T07:48:10Z"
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
    time: "2026-12-31T07:48:11Z"
  name: deploykit-owner-b8f2adb50268
  namespace: ca-at-rest
  resourceVersion: "1182"
  uid: 5778e4e9-6571-4998-96a7-6681f8c393b6
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVR283SHhESWJhY3BoLzRadDJha090SE5ySjAwd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFR0ppWkRBeE1URTRaRGxtTW1abU9HUXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFZbUprTURFeE1UaGtPV1l5Wm1ZNFpEQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJMY2MKNlFlRVhJNkNnUm0xR0pmWW5LOVA5R1FScWZSc1h5cC9NSStlOHZOMjNPRzh3OENQVEVVT1RQdk5EeE56SEFjOQoxZElEbnVFMktHbVA5WTdDUThXalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlJtemJHSU5GMFN1RXE3WE1BZjFzK005c0hVUmpBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpRUF6TWVLVEZGWTlZc1h0eWpUWUxGbHd4alFRRlNrNlo0MkxtSWhrMXlxaW5RQ0lFdmRXS2tDSCtFdAplb2lVOVhHRXRRZnRjT2F6ZXNJZlgyaHgybGVla0VnRwotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVR283SHhESWJhY3BoLzRadDJha090SE5ySjAwd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFR0ppWkRBeE1URTRaRGxtTW1abU9HUXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFZbUprTURFeE1UaGtPV1l5Wm1ZNFpEQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJMY2MKNlFlRVhJNkNnUm0xR0pmWW5LOVA5R1FScWZSc1h5cC9NSStlOHZOMjNPRzh3OENQVEVVT1RQdk5EeE56SEFjOQoxZElEbnVFMktHbVA5WTdDUThXalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlJtemJHSU5GMFN1RXE3WE1BZjFzK005c0hVUmpBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpRUF6TWVLVEZGWTlZc1h0eWpUWUxGbHd4alFRRlNrNlo0MkxtSWhrMXlxaW5RQ0lFdmRXS2tDSCtFdAplb2lVOVhHRXRRZnRjT2F6ZXNJZlgyaHgybGVla0VnRwotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ3FqSE5ta3IvMnlCQitYOVYKYWNyOWJEYXpmMWNWSHN1R2lnVEh2dlN2emh1aFJBTkNBQVMzSE9rSGhGeU9nb0VadFJpWDJKeXZUL1JrRWFuMApiRjhxZnpDUG52THpkdHpodk1QQWoweEZEa3o3elE4VGN4d0hQZFhTQTU3aE5paHBqL1dPd2tQRgotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: ca/ca
    deploykit.io/digest: d12e648ffd4f077394e899eae17239ea
    deploykit.io/not-after: "2035-12-30T00:00:00Z"
    deploykit.io/owner: test-operator///ca-at-rest/owner/
    deploykit.io/rotation-key: first
  creationTimestamp: "2026-12-31T07:48:10Z"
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
    time: "2026-12-31T07:48:10Z"
  name: ca
  namespace: ca-at-rest
  resourceVersion: "1181"
  uid: c58adbfd-91ea-486a-a35c-146561afd760
type: kubernetes.io/tls
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVR283SHhESWJhY3BoLzRadDJha090SE5ySjAwd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFR0ppWkRBeE1URTRaRGxtTW1abU9HUXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFZbUprTURFeE1UaGtPV1l5Wm1ZNFpEQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJMY2MKNlFlRVhJNkNnUm0xR0pmWW5LOVA5R1FScWZSc1h5cC9NSStlOHZOMjNPRzh3OENQVEVVT1RQdk5EeE56SEFjOQoxZElEbnVFMktHbVA5WTdDUThXalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlJtemJHSU5GMFN1RXE3WE1BZjFzK005c0hVUmpBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpRUF6TWVLVEZGWTlZc1h0eWpUWUxGbHd4alFRRlNrNlo0MkxtSWhrMXlxaW5RQ0lFdmRXS2tDSCtFdAplb2lVOVhHRXRRZnRjT2F6ZXNJZlgyaHgybGVla0VnRwotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJxRENDQVUrZ0F3SUJBZ0lVWGEwVVc4dHp4WU5tNzBrRGlhVUp6VEdjRklrd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFR0ppWkRBeE1URTRaRGxtTW1abU9HUXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTWpZd05EQXhNREF3TURBd1dqQU9NUXd3Q2dZRFZRUURFd04wYkhNd1dUQVRCZ2NxCmhrak9QUUlCQmdncWhrak9QUU1CQndOQ0FBUXQ3YU5oT2x6WExyejRpRGtyZXYvWi94R0JnZkUreldHcU5vbngKTTRkTnhGc0dFRkNSKzFEWjZkQzNDdjhEWHVTcVhTc01ScUtxeDVIakowSlNoVHlubzNFd2J6QU9CZ05WSFE4QgpBZjhFQkFNQ0I0QXdIUVlEVlIwbEJCWXdGQVlJS3dZQkJRVUhBd0VHQ0NzR0FRVUZCd01DTUF3R0ExVWRFd0VCCi93UUNNQUF3SHdZRFZSMGpCQmd3Rm9BVVpzMnhpRFJkRXJoS3UxekFIOWJQalBiQjFFWXdEd1lEVlIwUkJBZ3cKQm9JRWMyaHZjREFLQmdncWhrak9QUVFEQWdOSEFEQkVBaUJhZzZYa3hodHUzK2pBNGxFWlY5aEcxN0Y5eTV0cgpIakRLcmljdkMwZFdVQUlnYjdFMGl5d0lCZnRxV2R2NVhIWWMvRWRLbzJUSTJhQTVPZXoxOFpUMDZ0Yz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZzArazFrRDNLdjZWZm8rRi8KY3VQUlBLZE4xOUtrM1hsWHBUVkFMUGpUbDkyaFJBTkNBQVF0N2FOaE9selhMcno0aURrcmV2L1oveEdCZ2ZFKwp6V0dxTm9ueE00ZE54RnNHRUZDUisxRFo2ZEMzQ3Y4RFh1U3FYU3NNUnFLcXg1SGpKMEpTaFR5bgotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: certificate/tls
    deploykit.io/digest: bfc0c37dde75ae3b9fea268d4d173a32
    deploykit.io/not-after: "2026-04-01T00:00:00Z"
    deploykit.io/owner: test-operator///ca-at-rest/owner/
  creationTimestamp: "2026-12-31T07:48:11Z"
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
    time: "2026-12-31T07:48:11Z"
  name: tls
  namespace: ca-at-rest
  resourceVersion: "1183"
  uid: 7743898f-ffcd-4fb6-98ca-ac57b191208b
type: kubernetes.io/tls
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/server
    deploykit.io/config: Secret/tls=2ac7e4f4b76ae082@1775001600
    deploykit.io/digest: d2aee0f79837ef5ed5a289d497543fb5
    deploykit.io/owner: test-operator///ca-at-rest/owner/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:11Z"
  generation: 1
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
    time: "2026-12-31T07:48:11Z"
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
    time: "2026-12-31T07:48:11Z"
  name: server
  namespace: ca-at-rest
  resourceVersion: "1205"
  uid: af7bdd22-0e9a-4225-b03b-80288f782b54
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
        deploykit.io/config: Secret/tls=2ac7e4f4b76ae082@1775001600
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
  - lastTransitionTime: "2026-12-31T07:48:11Z"
    lastUpdateTime: "2026-12-31T07:48:11Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:11Z"
    lastUpdateTime: "2026-12-31T07:48:11Z"
    message: ReplicaSet "server-5cb86848c9" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
