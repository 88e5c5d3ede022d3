apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"ca/ca","objects":[{"version":"v1","kind":"Secret","namespace":"ca-rotation-begun","name":"ca","removal":"keep"}],"notes":{"created":"key=first"}},{"name":"certificate/tls","objects":[{"version":"v1","kind":"Secret","namespace":"ca-rotation-begun","name":"tls","removal":"delete"}]},{"name":"resources/server","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"ca-rotation-begun","name":"server","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///ca-rotation-begun/owner/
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
    time: "2026-12-31T07:48:10Z"
  name: deploykit-owner-51b9a08d4776
  namespace: ca-rotation-begun
  resourceVersion: "1130"
  uid: 32e5cad0-3540-4932-8dbd-b84ac5b63ecb
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVRTZLSEhzNklkY3ZySjZ2ODlEdTZ5cGdxTCtZd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRGt6TURReE1EVTVaREkwWXpObVpqVXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFPVE13TkRFd05UbGtNalJqTTJabU5UQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJEY2QKMEpwNGJIRXBzUG5uaHdjMzByRUJjcW1remZtcnJZUHg4MFJ4SFkvNG5IV0oyUzJhdExFTTZOdTJONHNvTS9yMgpYRktTSTV3S3lzSVNQYzJTWUUyalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlNQTzY4ODBqYndNVS9TMUxiVnBOR1hPeDR3T3pBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpQjlHREk0TllORis5V0ladktRdTIxdjZ5eEFMY202Ui9KbGo3VHhDU0dNU0FJaEFOTFQvZDJUQ2xXagp6elgyUzJ5eUF1dmJyYzJPODVvV1cvcE1BZFFiYXFIagotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCi0tLS0tQkVHSU4gQ0VSVElGSUNBVEUtLS0tLQpNSUlCbERDQ0FUcWdBd0lCQWdJVWZGNXNpWThObmQ3NkdRQ3lZTDVZV09ZRXo2a3dDZ1lJS29aSXpqMEVBd0l3CktERUxNQWtHQTFVRUF4TUNZMkV4R1RBWEJnTlZCQVVURUdSak9UUTJOelF4TURaa1lXVTNPVGd3SGhjTk1qVXgKTWpNeE1qTTFOVEF3V2hjTk16VXhNak13TURBd01EQXdXakFvTVFzd0NRWURWUVFERXdKallURVpNQmNHQTFVRQpCUk1RWkdNNU5EWTNOREV3Tm1SaFpUYzVPREJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCQW82CjZVMnJWMnF1TWM2emtiSCtKZUpxN3Y2L2ttcnBqSDYwOHgxNFhVRzJaTTdmbFYrbTFYanBWTGI3eFBlbzBQQWgKVnV5eVhDbWpERnUwNnVVMG4xU2pRakJBTUE0R0ExVWREd0VCL3dRRUF3SUJoakFQQmdOVkhSTUJBZjhFQlRBRApBUUgvTUIwR0ExVWREZ1FXQkJSYnc2VEk3ZDRHTnV0MmtXNlUyZlFYcVN2Q0lEQUtCZ2dxaGtqT1BRUURBZ05JCkFEQkZBaUVBeWtic0UrNmhDN1NEMDhIUDA4Ymt2YkkzWEZzS2NmamQ5eG9TTUtEMWF0b0NJRVl6M2Y5c1F2SHgKMytlMHIxZmtjVytRYy91RW9pV0FLZzI1SU5Udk1kaG0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  next-ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVZkY1c2lZOE5uZDc2R1FDeVlMNVlXT1lFejZrd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFR1JqT1RRMk56UXhNRFprWVdVM09UZ3dIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFaR001TkRZM05ERXdObVJoWlRjNU9EQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJBbzYKNlUyclYycXVNYzZ6a2JIK0plSnE3djYva21ycGpINjA4eDE0WFVHMlpNN2ZsVittMVhqcFZMYjd4UGVvMFBBaApWdXl5WENtakRGdTA2dVUwbjFTalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlJidzZUSTdkNEdOdXQya1c2VTJmUVhxU3ZDSURBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpRUF5a2JzRSs2aEM3U0QwOEhQMDhia3ZiSTNYRnNLY2ZqZDl4b1NNS0QxYXRvQ0lFWXozZjlzUXZIeAozK2UwcjFma2NXK1FjL3VFb2lXQUtnMjVJTlR2TWRobQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  next.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVZkY1c2lZOE5uZDc2R1FDeVlMNVlXT1lFejZrd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFR1JqT1RRMk56UXhNRFprWVdVM09UZ3dIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFaR001TkRZM05ERXdObVJoWlRjNU9EQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJBbzYKNlUyclYycXVNYzZ6a2JIK0plSnE3djYva21ycGpINjA4eDE0WFVHMlpNN2ZsVittMVhqcFZMYjd4UGVvMFBBaApWdXl5WENtakRGdTA2dVUwbjFTalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlJidzZUSTdkNEdOdXQya1c2VTJmUVhxU3ZDSURBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpRUF5a2JzRSs2aEM3U0QwOEhQMDhia3ZiSTNYRnNLY2ZqZDl4b1NNS0QxYXRvQ0lFWXozZjlzUXZIeAozK2UwcjFma2NXK1FjL3VFb2lXQUtnMjVJTlR2TWRobQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  next.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ0puTmpHbzFrdEpRS25YRy8KR0hHZXg5Rm9adGVLNUZRWkpXMVVJYmJ3YnZDaFJBTkNBQVFLT3VsTnExZHFyakhPczVHeC9pWGlhdTcrdjVKcQo2WXgrdFBNZGVGMUJ0bVRPMzVWZnB0VjQ2VlMyKzhUM3FORHdJVmJzc2x3cG93eGJ0T3JsTko5VQotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVRTZLSEhzNklkY3ZySjZ2ODlEdTZ5cGdxTCtZd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRGt6TURReE1EVTVaREkwWXpObVpqVXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFPVE13TkRFd05UbGtNalJqTTJabU5UQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJEY2QKMEpwNGJIRXBzUG5uaHdjMzByRUJjcW1remZtcnJZUHg4MFJ4SFkvNG5IV0oyUzJhdExFTTZOdTJONHNvTS9yMgpYRktTSTV3S3lzSVNQYzJTWUUyalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlNQTzY4ODBqYndNVS9TMUxiVnBOR1hPeDR3T3pBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpQjlHREk0TllORis5V0ladktRdTIxdjZ5eEFMY202Ui9KbGo3VHhDU0dNU0FJaEFOTFQvZDJUQ2xXagp6elgyUzJ5eUF1dmJyYzJPODVvV1cvcE1BZFFiYXFIagotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ2Q3aVRQSS81V2J6KzBhaVgKUm9WMmxCRmdoU1A1MnFVd0tKK0JzRDZ4OWZlaFJBTkNBQVEzSGRDYWVHeHhLYkQ1NTRjSE45S3hBWEtwcE0zNQpxNjJEOGZORWNSMlArSngxaWRrdG1yU3hET2pidGplTEtEUDY5bHhTa2lPY0NzckNFajNOa21CTgotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: ca/ca
    deploykit.io/digest: 642acf1e852674a63aea989892c80090
    deploykit.io/not-after: "2035-12-30T00:00:00Z"
    deploykit.io/owner: test-operator///ca-rotation-begun/owner/
    deploykit.io/rotation-key: second
  creationTimestamp: "2026-12-31T07:48:10Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:ca.crt: {}
        f:next-ca.crt: {}
        f:next.crt: {}
        f:next.key: {}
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
  namespace: ca-rotation-begun
  resourceVersion: "1177"
  uid: 5b055377-1068-4651-8a7b-394014121b9f
type: kubernetes.io/tls
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVRTZLSEhzNklkY3ZySjZ2ODlEdTZ5cGdxTCtZd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRGt6TURReE1EVTVaREkwWXpObVpqVXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFPVE13TkRFd05UbGtNalJqTTJabU5UQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJEY2QKMEpwNGJIRXBzUG5uaHdjMzByRUJjcW1remZtcnJZUHg4MFJ4SFkvNG5IV0oyUzJhdExFTTZOdTJONHNvTS9yMgpYRktTSTV3S3lzSVNQYzJTWUUyalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlNQTzY4ODBqYndNVS9TMUxiVnBOR1hPeDR3T3pBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpQjlHREk0TllORis5V0ladktRdTIxdjZ5eEFMY202Ui9KbGo3VHhDU0dNU0FJaEFOTFQvZDJUQ2xXagp6elgyUzJ5eUF1dmJyYzJPODVvV1cvcE1BZFFiYXFIagotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJxRENDQVUrZ0F3SUJBZ0lVUHdPZHRJdXMrUXdqUXQ0NHpJTEVncVFTR0tRd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRGt6TURReE1EVTVaREkwWXpObVpqVXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTWpZd05EQXhNREF3TURBd1dqQU9NUXd3Q2dZRFZRUURFd04wYkhNd1dUQVRCZ2NxCmhrak9QUUlCQmdncWhrak9QUU1CQndOQ0FBUWdmM3JQenkrb09yb1phSnpCV09zRTBVcDFnUHlZSkdlVTB4ZkEKZ0ZoYkxpS2UwdnR5dzNhaitmSFZNaEdrSUhjN3pQMG14WkZLc002bE5tNHNvWktlbzNFd2J6QU9CZ05WSFE4QgpBZjhFQkFNQ0I0QXdIUVlEVlIwbEJCWXdGQVlJS3dZQkJRVUhBd0VHQ0NzR0FRVUZCd01DTUF3R0ExVWRFd0VCCi93UUNNQUF3SHdZRFZSMGpCQmd3Rm9BVWp6dXZQTkkyOERGUDB0UzIxYVRSbHpzZU1Ec3dEd1lEVlIwUkJBZ3cKQm9JRWMyaHZjREFLQmdncWhrak9QUVFEQWdOSEFEQkVBaUFzUjBSK0lKaklFMlI5b1pSNXFoWm00QXRGVTlLbwp2MkNNN2FpYWI0Y3RhUUlnWWJoWjhZZ1lzSFhHdlRWOGZlTnhNQ0YwR2RqQWF1L1JEbi9VWTJRWFVuMD0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ2NVNEZLRlhmUm5QbG83cjYKSGpzQmI3VnJkWE1tcWp4NzZ0Wm9KTnlvTjlHaFJBTkNBQVFnZjNyUHp5K29Pcm9aYUp6QldPc0UwVXAxZ1B5WQpKR2VVMHhmQWdGaGJMaUtlMHZ0eXczYWorZkhWTWhHa0lIYzd6UDBteFpGS3NNNmxObTRzb1pLZQotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: certificate/tls
    deploykit.io/digest: 7f0541ae09cf4aeafd308a8ebc6c5cbc
    deploykit.io/not-after: "2026-04-01T00:00:00Z"
    deploykit.io/owner: test-operator///ca-rotation-begun/owner/
  creationTimestamp: "2026-12-31T07:48:10Z"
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
    time: "2026-12-31T07:48:10Z"
  name: tls
  namespace: ca-rotation-begun
  resourceVersion: "1134"
  uid: 90d3b93b-2c63-4541-bbac-f3e30de13516
type: kubernetes.io/tls
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/server
    deploykit.io/config: Secret/tls=70b2d22c4b343275@1775001600
    deploykit.io/digest: 57f2cd16a7ce53ab496add54c31ed020
    deploykit.io/owner: test-operator///ca-rotation-begun/owner/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:10Z"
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
    time: "2026-12-31T07:48:10Z"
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
    time: "2026-12-31T07:48:10Z"
  name: server
  namespace: ca-rotation-begun
  resourceVersion: "1160"
  uid: 56d10b5c-c1e8-4f40-bcb7-4466ed71eef5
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
        deploykit.io/config: Secret/tls=70b2d22c4b343275@1775001600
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
  - lastTransitionTime: "2026-12-31T07:48:10Z"
    lastUpdateTime: "2026-12-31T07:48:10Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:10Z"
    lastUpdateTime: "2026-12-31T07:48:10Z"
    message: ReplicaSet "server-8576fdf856" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
