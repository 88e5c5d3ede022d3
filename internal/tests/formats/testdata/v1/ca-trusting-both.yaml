apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"ca/ca","objects":[{"version":"v1","kind":"Secret","namespace":"ca-trusting-both","name":"ca","removal":"keep"}],"notes":{"created":"key=second"}},{"name":"certificate/tls","objects":[{"version":"v1","kind":"Secret","namespace":"ca-trusting-both","name":"tls","removal":"delete"}]},{"name":"resources/server","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"ca-trusting-both","name":"server","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///ca-trusting-both/owner/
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
  name: deploykit-owner-e8bf29027e80
  namespace: ca-trusting-both
  resourceVersion: "2367"
  uid: 1c4bfddb-859e-4010-b18e-a603b348049c
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsVENDQVRxZ0F3SUJBZ0lVUC9wU0I3cHpXeSt6VExVbXZyZmRoc0tjc0ZNd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFREZpTUdObVl6VTVPR1EyTVRnNE1HTXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFNV0l3WTJaak5UazRaRFl4T0Rnd1l6QlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJKZEEKbkVjRHNyQy9XaC83ZjhuWmNOODNyM2dObS9zaE5URy9jRFk2WWlreWtBQjRzdW1FVkpEcVB6bWh5UWdLRWpCZgowdFlPU21YbC8rd3hoZ1graEhXalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlFqWEFXUHl3KzEwWVdCcm5USGFBSGlyaGZIT0RBS0JnZ3Foa2pPUFFRREFnTkoKQURCR0FpRUE5RktjTHZVOGVvd2k1V2EvOFFvRmhBVFdYNlNHRzRTays4Yml3WHlFcnV3Q0lRQzBLT0haQTkrbQoyZlZSREFNUkFncG1BQytsemFuSjNjMm5HNTVqTHhETkNnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQotLS0tLUJFR0lOIENFUlRJRklDQVRFLS0tLS0KTUlJQmt6Q0NBVHFnQXdJQkFnSVVMY2tzbmdtd24xa2hVSndlc0tsdkNTZERtOGN3Q2dZSUtvWkl6ajBFQXdJdwpLREVMTUFrR0ExVUVBeE1DWTJFeEdUQVhCZ05WQkFVVEVEbGxOekpsWVRrNVpUaGlNRFZqWm1Nd0hoY05NalV4Ck1qTXhNak0xTlRBd1doY05NelV4TWpNd01EQXdNREF3V2pBb01Rc3dDUVlEVlFRREV3SmpZVEVaTUJjR0ExVUUKQlJNUU9XVTNNbVZoT1RsbE9HSXdOV05tWXpCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkNKTApLZy9GUHdDWlYvR1BPc3UrUWpoVGZxWVQxckpxODNNSWdMcmVTbzdCVjJvbWZsVHg2KzluWDhyMWhzSXVKMW5iClloTFRUelRHTy9VZDBQSXNkOXVqUWpCQU1BNEdBMVVkRHdFQi93UUVBd0lCaGpBUEJnTlZIUk1CQWY4RUJUQUQKQVFIL01CMEdBMVVkRGdRV0JCU1J4MHhNVzhudkpNKzBHNUU2d3Z2L29sL1gvekFLQmdncWhrak9QUVFEQWdOSApBREJFQWlBY1JMaVhVdFVCbGVNSnBPNzNkY1h4dlNnUDFKemJqMVEvL1lPSFlMRUIxZ0lnRmhhcnRIMHlPd1BDCk1RZURHUllsWm9zQnYwS0hMaXYxMlFUYXRjS1Z0QjA9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  next-ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRxZ0F3SUJBZ0lVTGNrc25nbXduMWtoVUp3ZXNLbHZDU2REbThjd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRGxsTnpKbFlUazVaVGhpTURWalptTXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFPV1UzTW1WaE9UbGxPR0l3TldObVl6QlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJDSkwKS2cvRlB3Q1pWL0dQT3N1K1FqaFRmcVlUMXJKcTgzTUlnTHJlU283QlYyb21mbFR4Nis5blg4cjFoc0l1SjFuYgpZaExUVHpUR08vVWQwUElzZDl1alFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlNSeDB4TVc4bnZKTSswRzVFNnd2di9vbC9YL3pBS0JnZ3Foa2pPUFFRREFnTkgKQURCRUFpQWNSTGlYVXRVQmxlTUpwTzczZGNYeHZTZ1AxSnpiajFRLy9ZT0hZTEVCMWdJZ0ZoYXJ0SDB5T3dQQwpNUWVER1JZbFpvc0J2MEtITGl2MTJRVGF0Y0tWdEIwPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  next.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRxZ0F3SUJBZ0lVTGNrc25nbXduMWtoVUp3ZXNLbHZDU2REbThjd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFRGxsTnpKbFlUazVaVGhpTURWalptTXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFPV1UzTW1WaE9UbGxPR0l3TldObVl6QlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJDSkwKS2cvRlB3Q1pWL0dQT3N1K1FqaFRmcVlUMXJKcTgzTUlnTHJlU283QlYyb21mbFR4Nis5blg4cjFoc0l1SjFuYgpZaExUVHpUR08vVWQwUElzZDl1alFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlNSeDB4TVc4bnZKTSswRzVFNnd2di9vbC9YL3pBS0JnZ3Foa2pPUFFRREFnTkgKQURCRUFpQWNSTGlYVXRVQmxlTUpwTzczZGNYeHZTZ1AxSnpiajFRLy9ZT0hZTEVCMWdJZ0ZoYXJ0SDB5T3dQQwpNUWVER1JZbFpvc0J2MEtITGl2MTJRVGF0Y0tWdEIwPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  next.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ09aWlZDRytRNENrOFZNVDgKQ0YrM2Q3UmZ3bG1IZ0NFeXZWSUFNUy81dDJLaFJBTkNBQVFpU3lvUHhUOEFtVmZ4anpyTHZrSTRVMzZtRTlheQphdk56Q0lDNjNrcU93VmRxSm41VThldnZaMS9LOVliQ0xpZFoyMklTMDA4MHhqdjFIZER5TEhmYgotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsVENDQVRxZ0F3SUJBZ0lVUC9wU0I3cHpXeSt6VExVbXZyZmRoc0tjc0ZNd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFREZpTUdObVl6VTVPR1EyTVRnNE1HTXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFNV0l3WTJaak5UazRaRFl4T0Rnd1l6QlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJKZEEKbkVjRHNyQy9XaC83ZjhuWmNOODNyM2dObS9zaE5URy9jRFk2WWlreWtBQjRzdW1FVkpEcVB6bWh5UWdLRWpCZgowdFlPU21YbC8rd3hoZ1graEhXalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlFqWEFXUHl3KzEwWVdCcm5USGFBSGlyaGZIT0RBS0JnZ3Foa2pPUFFRREFnTkoKQURCR0FpRUE5RktjTHZVOGVvd2k1V2EvOFFvRmhBVFdYNlNHRzRTays4Yml3WHlFcnV3Q0lRQzBLT0haQTkrbQoyZlZSREFNUkFncG1BQytsemFuSjNjMm5HNTVqTHhETkNnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ3BtWFBUeCtQc0syME1lOFYKQTZ3ektzcDNzaGFVa3NoU3crdEhKSnlkcXBHaFJBTkNBQVNYUUp4SEE3S3d2MW9mKzMvSjJYRGZONjk0RFp2NwpJVFV4djNBMk9tSXBNcEFBZUxMcGhGU1E2ajg1b2NrSUNoSXdYOUxXRGtwbDVmL3NNWVlGL29SMQotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: ca/ca
    deploykit.io/digest: 17956a71ec116524216b84ac482a22d9
    deploykit.io/handed-out-at: "2026-01-01T00:00:00Z"
    deploykit.io/not-after: "2035-12-30T00:00:00Z"
    deploykit.io/owner: test-operator///ca-trusting-both/owner/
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
        f:next.crt: {}
        f:next.key: {}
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
    time: "2026-12-31T07:48:25Z"
  name: ca
  namespace: ca-trusting-both
  resourceVersion: "2413"
  uid: b9f0c977-cf00-43a7-9546-e9bbc568513e
type: kubernetes.io/tls
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsVENDQVRxZ0F3SUJBZ0lVUC9wU0I3cHpXeSt6VExVbXZyZmRoc0tjc0ZNd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFREZpTUdObVl6VTVPR1EyTVRnNE1HTXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTXpVeE1qTXdNREF3TURBd1dqQW9NUXN3Q1FZRFZRUURFd0pqWVRFWk1CY0dBMVVFCkJSTVFNV0l3WTJaak5UazRaRFl4T0Rnd1l6QlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJKZEEKbkVjRHNyQy9XaC83ZjhuWmNOODNyM2dObS9zaE5URy9jRFk2WWlreWtBQjRzdW1FVkpEcVB6bWh5UWdLRWpCZgowdFlPU21YbC8rd3hoZ1graEhXalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQmhqQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQjBHQTFVZERnUVdCQlFqWEFXUHl3KzEwWVdCcm5USGFBSGlyaGZIT0RBS0JnZ3Foa2pPUFFRREFnTkoKQURCR0FpRUE5RktjTHZVOGVvd2k1V2EvOFFvRmhBVFdYNlNHRzRTays4Yml3WHlFcnV3Q0lRQzBLT0haQTkrbQoyZlZSREFNUkFncG1BQytsemFuSjNjMm5HNTVqTHhETkNnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQotLS0tLUJFR0lOIENFUlRJRklDQVRFLS0tLS0KTUlJQmt6Q0NBVHFnQXdJQkFnSVVMY2tzbmdtd24xa2hVSndlc0tsdkNTZERtOGN3Q2dZSUtvWkl6ajBFQXdJdwpLREVMTUFrR0ExVUVBeE1DWTJFeEdUQVhCZ05WQkFVVEVEbGxOekpsWVRrNVpUaGlNRFZqWm1Nd0hoY05NalV4Ck1qTXhNak0xTlRBd1doY05NelV4TWpNd01EQXdNREF3V2pBb01Rc3dDUVlEVlFRREV3SmpZVEVaTUJjR0ExVUUKQlJNUU9XVTNNbVZoT1RsbE9HSXdOV05tWXpCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkNKTApLZy9GUHdDWlYvR1BPc3UrUWpoVGZxWVQxckpxODNNSWdMcmVTbzdCVjJvbWZsVHg2KzluWDhyMWhzSXVKMW5iClloTFRUelRHTy9VZDBQSXNkOXVqUWpCQU1BNEdBMVVkRHdFQi93UUVBd0lCaGpBUEJnTlZIUk1CQWY4RUJUQUQKQVFIL01CMEdBMVVkRGdRV0JCU1J4MHhNVzhudkpNKzBHNUU2d3Z2L29sL1gvekFLQmdncWhrak9QUVFEQWdOSApBREJFQWlBY1JMaVhVdFVCbGVNSnBPNzNkY1h4dlNnUDFKemJqMVEvL1lPSFlMRUIxZ0lnRmhhcnRIMHlPd1BDCk1RZURHUllsWm9zQnYwS0hMaXYxMlFUYXRjS1Z0QjA9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJxVENDQVUrZ0F3SUJBZ0lVWEc0SHFkbmNodDJFMUI3ZWpFVjBtUG5jUS8wd0NnWUlLb1pJemowRUF3SXcKS0RFTE1Ba0dBMVVFQXhNQ1kyRXhHVEFYQmdOVkJBVVRFREZpTUdObVl6VTVPR1EyTVRnNE1HTXdIaGNOTWpVeApNak14TWpNMU5UQXdXaGNOTWpZd05EQXhNREF3TURBd1dqQU9NUXd3Q2dZRFZRUURFd04wYkhNd1dUQVRCZ2NxCmhrak9QUUlCQmdncWhrak9QUU1CQndOQ0FBVHR3VXlMV29keVAwaHBqdFkvS00zWlZmZWpERG4wMEZxVzRzQUQKWWxwZ3dyZ3BZS0MwZDFNejEzbFYvallXSnRBcDJjemVLMHdzVEhnNHlhanNQbXhNbzNFd2J6QU9CZ05WSFE4QgpBZjhFQkFNQ0I0QXdIUVlEVlIwbEJCWXdGQVlJS3dZQkJRVUhBd0VHQ0NzR0FRVUZCd01DTUF3R0ExVWRFd0VCCi93UUNNQUF3SHdZRFZSMGpCQmd3Rm9BVUkxd0ZqOHNQdGRHRmdhNTB4MmdCNHE0WHh6Z3dEd1lEVlIwUkJBZ3cKQm9JRWMyaHZjREFLQmdncWhrak9QUVFEQWdOSUFEQkZBaUExU2NrYk5Ha1MvUTZPYXdXakxBRDZEM3NxMVF5SAp6WDVMN2F1SGpuVlVmQUloQUlxcGZVUHc3RHg4KzF5YUlxZUdMTllJczJrUGZpa1g2WFVrdVZrNFVoQWEKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ1FNY2wwQTB3VUFoY1ViM0oKWmRtR0pJakRiWktkSS9Vc0xIbjkvazNuSENXaFJBTkNBQVR0d1V5TFdvZHlQMGhwanRZL0tNM1pWZmVqRERuMAowRnFXNHNBRFlscGd3cmdwWUtDMGQxTXoxM2xWL2pZV0p0QXAyY3plSzB3c1RIZzR5YWpzUG14TQotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: certificate/tls
    deploykit.io/digest: 255d4ff393f306227332e0310d5fe976
    deploykit.io/not-after: "2026-04-01T00:00:00Z"
    deploykit.io/owner: test-operator///ca-trusting-both/owner/
  creationTimestamp: "2026-12-31T07:48:24Z"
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
    time: "2026-12-31T07:48:24Z"
  name: tls
  namespace: ca-trusting-both
  resourceVersion: "2373"
  uid: ba736b78-310c-4157-8c86-ee4abbe5a649
type: kubernetes.io/tls
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/server
    deploykit.io/config: Secret/tls=0ee49d131e35b6c0@1775001600
    deploykit.io/digest: 6d58f12e5dc79eea1a68d6129c40b143
    deploykit.io/owner: test-operator///ca-trusting-both/owner/
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-12-31T07:48:24Z"
  generation: 2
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
    time: "2026-12-31T07:48:24Z"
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
    time: "2026-12-31T07:48:25Z"
  name: server
  namespace: ca-trusting-both
  resourceVersion: "2412"
  uid: 905e45a7-1b89-491b-b75d-d0e3f58e7195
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
        deploykit.io/config: Secret/tls=0ee49d131e35b6c0@1775001600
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
    lastUpdateTime: "2026-12-31T07:48:25Z"
    message: ReplicaSet "server-69ccd7c788" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
