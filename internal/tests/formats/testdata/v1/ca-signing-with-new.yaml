apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"ca/ca","objects":[{"version":"v1","kind":"Secret","namespace":"ca-signing-with-new","name":"ca","removal":"keep"}],"notes":{"created":"key=second"}},{"name":"certificate/tls","objects":[{"version":"v1","kind":"Secret","namespace":"ca-signing-with-new","name":"tls","removal":"delete"}]},{"name":"resources/server","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"ca-signing-with-new","name":"server","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///ca-signing-with-new/owner/
  creationTimestamp: "2026-12-31T07:48:23Z"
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
    time: "2026-12-31T07:48:24Z"
  name: deploykit-owner-6468127564a7
  namespace: ca-signing-with-new
  resourceVersion: "2353"
  uid: de6bd224-ea64-4127-97da-5b870e07613f
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsVENDQVRxZ0F3SUJBZ0lVR3JiZm84RGhsVms2YUIrOTZtMGdPa2tyNTA0d0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRFkyTlRNd016ZGxNakJsTkdRMU9HVXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFOalkxTXpBek4yVXlNR1UwWkRVNFpUQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJDczQKUk40V0FORGY3L2FJRUx6dGFrWlp6bHpyblp1aUkxV0xPbWd0L1FZd0RBUTZOYlFvNlNxU09aaDNkL1ZIVkRxQQpUL3NqdXdHbmN2MG9BOU51b0l5alFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlFkRy90UWIyQXFUMEM1S1kzWldsSnhoMTdrL3pBS0JnZ3Foa2pPUFFRREFnTkoKQURCR0FpRUFqZENjeGRBcTZDc2RBUnVINXFhRE1HUFdvRnJxQ3FnalJiSEc0cHVqQzhVQ0lRQzhPVnp0S0FjTAo1WGRpSFlzcHB1aVhucGlBZGxXVGtqZXFEL0d4dnFzT2tBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQotLS0tLUJFR0lOIENFUlRJRklDQVRFLS0tLS0KTUlJQmt6Q0NBVHFnQXdJQkFnSVVMTDh3YkVRTndMQStPb3NKQ2diWEpkZFhCRWN3Q2dZSUtvWkl6ajBFQXdJdwpLREVMTUFrR0ExVUVBeE1DWTJFeEdUQVhCZ05WQkFVVEVETTNOR0psTURsak5qYzROak00WXpVd0hoY05NalV4Ck1qTXhNak0xTlRBd1doY05NelV4TWpNd01EQXdNREF3V2pBb01Rc3dDUVlEVlFRREV3SmpZVEVaTUJjR0ExVUUKQlJNUU16YzBZbVV3T1dNMk56ZzJNemhqTlRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQktZdwoydXBiSjRCdmx0NlZJUHJqUGJURnNZVFQ2dnBodkVRWGZDbG1SOGF0SVo2Tlh1dFZUdk5sMGdSYmFxRXlmMkZjCjk0b0RaZW1nOVZ4SDhpR3VGTlNqUWpCQU1BNEdBMVVkRHdFQi93UUVBd0lCaGpBUEJnTlZIUk1CQWY4RUJUQUQKQVFIL01CMEdBMVVkRGdRV0JCUnFBK0RycFZIb3ZSaWNEdFhUTFRuWW1lME1uREFLQmdncWhrak9QUVFEQWdOSApBREJFQWlCbVhGR0kxbDZ3WXNNL0R6bWdsVStlRjRXb2ZPU21XWXhkZWZJVDgxdWdxQUlnZW1qbWVVRXZXY0JiClhrYmNyNjFlYlV1T3dSR25QQWlYZk50dDVnM2I1Tjg9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  next-ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRxZ0F3SUJBZ0lVTEw4d2JFUU53TEErT29zSkNnYlhKZGRYQkVjd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRE0zTkdKbE1EbGpOamM0TmpNNFl6VXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFNemMwWW1Vd09XTTJOemcyTXpoak5UQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJLWXcKMnVwYko0QnZsdDZWSVByalBiVEZzWVRUNnZwaHZFUVhmQ2xtUjhhdElaNk5YdXRWVHZObDBnUmJhcUV5ZjJGYwo5NG9EWmVtZzlWeEg4aUd1Rk5TalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlJxQStEcnBWSG92UmljRHRYVExUblltZTBNbkRBS0JnZ3Foa2pPUFFRREFnTkgKQURCRUFpQm1YRkdJMWw2d1lzTS9Eem1nbFUrZUY0V29mT1NtV1l4ZGVmSVQ4MXVncUFJZ2Vtam1lVUV2V2NCYgpYa2JjcjYxZWJVdU93UkduUEFpWGZOdHQ1ZzNiNU44PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRxZ0F3SUJBZ0lVTEw4d2JFUU53TEErT29zSkNnYlhKZGRYQkVjd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRE0zTkdKbE1EbGpOamM0TmpNNFl6VXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFNemMwWW1Vd09XTTJOemcyTXpoak5UQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJLWXcKMnVwYko0QnZsdDZWSVByalBiVEZzWVRUNnZwaHZFUVhmQ2xtUjhhdElaNk5YdXRWVHZObDBnUmJhcUV5ZjJGYwo5NG9EWmVtZzlWeEg4aUd1Rk5TalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlJxQStEcnBWSG92UmljRHRYVExUblltZTBNbkRBS0JnZ3Foa2pPUFFRREFnTkgKQURCRUFpQm1YRkdJMWw2d1lzTS9Eem1nbFUrZUY0V29mT1NtV1l4ZGVmSVQ4MXVncUFJZ2Vtam1lVUV2V2NCYgpYa2JjcjYxZWJVdU93UkduUEFpWGZOdHQ1ZzNiNU44PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ2E4bHo1OHNSdXJtSGI2UzYKQVE5VWR3dFVLNmh3QzRQWkphcVFOcWsxZlVXaFJBTkNBQVNtTU5ycVd5ZUFiNWJlbFNENjR6MjB4YkdFMCtyNgpZYnhFRjN3cFprZkdyU0dlalY3clZVN3paZElFVzJxaE1uOWhYUGVLQTJYcG9QVmNSL0locmhUVQotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: ca/ca
    deploykit.io/digest: 277e7745910cd609ece772852bd0feaa
    deploykit.io/handed-out-at: "2026-01-01T01:00:00Z"
    deploykit.io/not-after: "2035-12-30T00:00:00Z"
    deploykit.io/owner: test-operator///ca-signing-with-new/owner/
    deploykit.io/rotation-key: second
  creationTimestamp: "2026-12-31T07:48:23Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:ca.crt: {}
        f:next-ca.crt: {}
        f:tls.crt: {}
        f:tls.key: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/handed-out-at: {}
          f:deploykit.io/not-after: {}
          f:deploykit.io/owner: {}
          f:deploykit.io/rotation-key: {}
        f:labels:
          f:deploykit.io/operator: {}
      f:type: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:26Z"
  name: ca
  namespace: ca-signing-with-new
  resourceVersion: "2461"
  uid: 24556a4b-270e-471a-a53e-7ceded19c642
type: kubernetes.io/tls
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsVENDQVRxZ0F3SUJBZ0lVR3JiZm84RGhsVms2YUIrOTZtMGdPa2tyNTA0d0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRFkyTlRNd016ZGxNakJsTkdRMU9HVXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFOalkxTXpBek4yVXlNR1UwWkRVNFpUQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJDczQKUk40V0FORGY3L2FJRUx6dGFrWlp6bHpyblp1aUkxV0xPbWd0L1FZd0RBUTZOYlFvNlNxU09aaDNkL1ZIVkRxQQpUL3NqdXdHbmN2MG9BOU51b0l5alFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlFkRy90UWIyQXFUMEM1S1kzWldsSnhoMTdrL3pBS0JnZ3Foa2pPUFFRREFnTkoKQURCR0FpRUFqZENjeGRBcTZDc2RBUnVINXFhRE1HUFdvRnJxQ3FnalJiSEc0cHVqQzhVQ0lRQzhPVnp0S0FjTAo1WGRpSFlzcHB1aVhucGlBZGxXVGtqZXFEL0d4dnFzT2tBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQotLS0tLUJFR0lOIENFUlRJRklDQVRFLS0tLS0KTUlJQmt6Q0NBVHFnQXdJQkFnSVVMTDh3YkVRTndMQStPb3NKQ2diWEpkZFhCRWN3Q2dZSUtvWkl6ajBFQXdJdwpLREVMTUFrR0ExVUVBeE1DWTJFeEdUQVhCZ05WQkFVVEVETTNOR0psTURsak5qYzROak00WXpVd0hoY05NalV4Ck1qTXhNak0xTlRBd1doY05NelV4TWpNd01EQXdNREF3V2pBb01Rc3dDUVlEVlFRREV3SmpZVEVaTUJjR0ExVUUKQlJNUU16YzBZbVV3T1dNMk56ZzJNemhqTlRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQktZdwoydXBiSjRCdmx0NlZJUHJqUGJURnNZVFQ2dnBodkVRWGZDbG1SOGF0SVo2Tlh1dFZUdk5sMGdSYmFxRXlmMkZjCjk0b0RaZW1nOVZ4SDhpR3VGTlNqUWpCQU1BNEdBMVVkRHdFQi93UUVBd0lCaGpBUEJnTlZIUk1CQWY4RUJUQUQKQVFIL01CMEdBMVVkRGdRV0JCUnFBK0RycFZIb3ZSaWNEdFhUTFRuWW1lME1uREFLQmdncWhrak9QUVFEQWdOSApBREJFQWlCbVhGR0kxbDZ3WXNNL0R6bWdsVStlRjRXb2ZPU21XWXhkZWZJVDgxdWdxQUlnZW1qbWVVRXZXY0JiClhrYmNyNjFlYlV1T3dSR25QQWlYZk50dDVnM2I1Tjg9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJxVENDQVUrZ0F3SUJBZ0lVYlpYYmRvNTBsZTR5S0hXeXdFNWhGdmcxNXJrd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRE0zTkdKbE1EbGpOamM0TmpNNFl6VXdIaGNOTWpZdwpNVEF4TURBMU5UQXdXaGNOTWpZd05EQXhNREV3TURBd1dqQU9NUXd3Q2dZRFZRUURFd04wYkhNd1dUQVRCZ2NxCmhrak9QUUlCQmdncWhrak9QUU1CQndOQ0FBVG1RQzgrSnhsVWtqVG9US0JoNnJlaEFhRHFPMHFlN3ZoVnRWOTEKVFcrZGU2R1MxTGMrZ2d0MXBXY0dHMzY1czN3NWEvRk5jcjNxRFJsMXRkajAzSW1kbzNFd2J6QU9CZ05WSFE4QgpBZjhFQkFNQ0I0QXdIUVlEVlIwbEJCWXdGQVlJS3dZQkJRVUhBd0VHQ0NzR0FRVUZCd01DTUF3R0ExVWRFd0VCCi93UUNNQUF3SHdZRFZSMGpCQmd3Rm9BVWFnUGc2NlZSNkwwWW5BN1YweTA1MkpudERKd3dEd1lEVlIwUkJBZ3cKQm9JRWMyaHZjREFLQmdncWhrak9QUVFEQWdOSUFEQkZBaUJpb1p2ai9OTjJkd1ZtQW5KWDQwUkFsNS9RTE1LMQpmZ2Jsb1FxY1pzZGdvUUloQU5HRDQvODJzbTRoMTU0Q1B2SFd4eW5NN2pDZmVDekFtdUlJMS85V3JpYUMKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ2VhY1RXNEJTVzBIWHpva3AKaHh3SmE0b3BvNzRET2UrdDVFakNTd2lOWUhLaFJBTkNBQVRtUUM4K0p4bFVralRvVEtCaDZyZWhBYURxTzBxZQo3dmhWdFY5MVRXK2RlNkdTMUxjK2dndDFwV2NHRzM2NXMzdzVhL0ZOY3IzcURSbDF0ZGowM0ltZAotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: certificate/tls
    deploykit.io/digest: b280db65a1089916ccdf4e6ec5beb96e
    deploykit.io/not-after: "2026-04-01T01:00:00Z"
    deploykit.io/owner: test-operator///ca-signing-with-new/owner/
  creationTimestamp: "2026-12-31T07:48:23Z"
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
    time: "2026-12-31T07:48:25Z"
  name: tls
  namespace: ca-signing-with-new
  resourceVersion: "2420"
  uid: 3277a5ea-c9e5-48a0-9542-ea06786f0b06
type: kubernetes.io/tls
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/server
    deploykit.io/config: Secret/tls=7ac51dd10da5f61f@1775005200
    deploykit.io/digest: 9d6267eb1a8a6d9677c254616ce375ce
    deploykit.io/owner: test-operator///ca-signing-with-new/owner/
    deployment.kubernetes.io/revision: "3"
  creationTimestamp: "2026-12-31T07:48:24Z"
  generation: 3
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
    time: "2026-12-31T07:48:25Z"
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
    time: "2026-12-31T07:48:26Z"
  name: server
  namespace: ca-signing-with-new
  resourceVersion: "2457"
  uid: d9089e27-23ed-4701-9cec-55981745d18e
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
        deploykit.io/config: Secret/tls=7ac51dd10da5f61f@1775005200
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
  - lastTransitionTime: "2026-12-31T07:48:24Z"
    lastUpdateTime: "2026-12-31T07:48:24Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:24Z"
    lastUpdateTime: "2026-12-31T07:48:26Z"
    message: ReplicaSet "server-d896cfbb5" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 3
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
