apiVersion: test.example.com/v1
kind: Owner
metadata:
  creationTimestamp: "2026-12-31T07:48:05Z"
  finalizers:
  - deploykit.io/test-operator
  generation: 1
  name: shop
  namespace: owner-with-failed-jobs
  resourceVersion: "1127"
  uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
status:
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:06Z"
    message: 'only: post-hooks: helm/shop/post-hooks: helm/shop/hooks: a post-install
      hook has failed: Job owner-with-failed-jobs/announce: has failed: Error: Job
      has reached the specified backoff limit; pod announce-z27xc: Error: container
      app ended with exit code 3: the table is locked; fix the cause and retry, or
      change the chart or its values; job: job/job: Job job has failed: container
      app ended with exit code 3: the table is locked; resources-job: resources/resources-job:
      Job owner-with-failed-jobs/resources-job: has failed: Error: Job has reached
      the specified backoff limit; pod resources-job-qfscx: Error: container app ended
      with exit code 3: the table is locked; change its spec to run it again'
    observedGeneration: 1
    reason: TerminalError
    status: "False"
    type: Ready
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"helm/shop/state","objects":[{"version":"v1","kind":"Secret","namespace":"owner-with-failed-jobs","name":"deploykit-chart-shop","removal":"keep"}],"notes":{"progress":"{\"change\":\"84ea691664265dbe\",\"number\":1,\"hasSecrets\":true,\"done\":{\"pre-install\":-1},\"failedEvent\":\"post-install\",\"failure\":\"Job
    owner-with-failed-jobs/announce: has failed: Error: Job has reached the specified
    backoff limit; pod announce-z27xc: Error: container app ended with exit code 3:
    the table is locked\"}"}},{"name":"helm/shop/hooks","objects":[{"version":"v1","kind":"ServiceAccount","namespace":"owner-with-failed-jobs","name":"hooks","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"owner-with-failed-jobs","name":"prepare","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"owner-with-failed-jobs","name":"migrate","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"owner-with-failed-jobs","name":"announce","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"owner-with-failed-jobs","name":"farewell","removal":"delete"}]},{"name":"helm/shop","objects":[{"version":"v1","kind":"Secret","namespace":"owner-with-failed-jobs","name":"login","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"owner-with-failed-jobs","name":"settings","removal":"delete"},{"group":"apps","version":"v1","kind":"Deployment","namespace":"owner-with-failed-jobs","name":"shop","removal":"delete"}]},{"name":"job/job","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"owner-with-failed-jobs","name":"job","removal":"delete"}],"notes":{"runs":"[{\"key\":\"a7937b64b8caa58f\",\"phase\":\"Failed\",\"reason\":\"BackoffLimitExceeded\",\"container\":\"app\",\"exitCode\":3,\"message\":\"the
    table is locked\"}]"}},{"name":"job/job-done","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"owner-with-failed-jobs","name":"job-done","removal":"delete"}],"notes":{"runs":"[{\"key\":\"a7937b64b8caa58f\",\"phase\":\"Succeeded\",\"container\":\"app\"}]"}},{"name":"resources/resources-job","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"owner-with-failed-jobs","name":"resources-job","removal":"delete"}],"notes":{"deploykit.io/jobs":"{\"resources-job\":{\"run\":\"bb632c1698023a96\",\"failure\":\"has
    failed: Error: Job has reached the specified backoff limit; pod resources-job-qfscx:
    Error: container app ended with exit code 3: the table is locked\"}}"}},{"name":"resources/resources-job-done","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"owner-with-failed-jobs","name":"resources-job-done","removal":"delete"}],"notes":{"deploykit.io/jobs":"{\"resources-job-done\":{\"run\":\"bb632c1698023a96\"}}"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
  creationTimestamp: "2026-12-31T07:48:05Z"
  finalizers:
  - deploykit.io/record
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
        f:finalizers:
          .: {}
          v:"deploykit.io/record": {}
        f:labels:
          .: {}
          f:deploykit.io/operator: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"81b87691-c2c0-4c3a-a533-692a27dbc5ce"}: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:10Z"
  name: deploykit-shop-40e47b3e5f2a
  namespace: owner-with-failed-jobs
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
  resourceVersion: "1126"
  uid: 5cd8e3a7-526c-46d6-b0bb-0e473d2d44f5
---
apiVersion: v1
data:
  greeting: hello
  revision: "1"
  upgrade: "false"
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: helm/shop
    deploykit.io/digest: 92f6cc53c0a54b87ef9e7334dc03ddd5
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
  creationTimestamp: "2026-12-31T07:48:09Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:greeting: {}
        f:revision: {}
        f:upgrade: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"81b87691-c2c0-4c3a-a533-692a27dbc5ce"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:09Z"
  name: settings
  namespace: owner-with-failed-jobs
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
  resourceVersion: "960"
  uid: e9bf5f53-06b1-4090-adce-6531e0a4d536
---
apiVersion: v1
data:
  generated.3c531e06f890: bU8xSm1pUFpNaGtnN2RFSA==
  generated.7a2101b0a7b1: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURERENDQWZTZ0F3SUJBZ0lSQUtuSk5qNkNvYmRlVjJERlFJemdKU3d3RFFZSktvWklodmNOQVFFTEJRQXcKRHpFTk1Bc0dBMVVFQXhNRWMyaHZjREFnRncweU5qRXlNekV3TnpRNE1EWmFHQTh5TVRJMk1USXdOekEzTkRndwpObG93RHpFTk1Bc0dBMVVFQXhNRWMyaHZjRENDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFEZ2dFUEFEQ0NBUW9DCmdnRUJBTnF0Q1hUK0d3M1lpeWVodWhiV1o0aWxISWFTK0JQMXpqZEo0bUtPMm82b3BVMVlWMHdxYzhKWExBeGgKVGJzNzVmTHlZTW9tSmRZQnphbTdMVnBUZk9UVFVDUGlLdG9zSWNUd2I4Q09CVXhHR2lxSGkzUko3amp3YWFqNApxYkkvbTB5LzRuK01GUXcwbDhTUDdpcVZ2TmhsZk1MOE54dktGMWhXd2ZGbS9BbHh2OVhPMFZjZGU2T3FNQW1uCksvbnVTandudS9kL1NCZi9TVmNoNWFhTUMzS1RNaGZYOUtmS1hGV1k1TzRwVlVnWDRNVmloaHlteU5aY0w4Z3kKMTJXTFZuVFVmL085YzROR3pvTHNYeHRtSTRPdHYranh3VnlGd0NNaVBRSDZlQ1llM1NwVnI0ZW12L0FQZVIxcApTbDlJS1ZLTklvNDhYM3pXUmRvd29oUFhmODhDQXdFQUFhTmhNRjh3RGdZRFZSMFBBUUgvQkFRREFnS2tNQjBHCkExVWRKUVFXTUJRR0NDc0dBUVVGQndNQkJnZ3JCZ0VGQlFjREFqQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlRzSkZXWHVoYjBtZVpmTVlKWnQ4bWhGQXkveERBTkJna3Foa2lHOXcwQkFRc0ZBQU9DQVFFQQoyby9EaHA3aERrNlU4OElrVW5WSmJML3hSWTVCOFJpN2FUM0hyVkxtYmxjQnBmN1hVdjZtZ2hHNXRVWE1jcHp3CjZTSUlIdE45ZTZWS2JES05CbEdBWGZ4NDZkTDFDbnJvb2JiQmxLTGVqcSt3MzdWSzY1WHhCdGtBSVY5Y1FmNUMKRlZ4NCt6K2RZRVlDTDJMQ3loWVlvdHBWTWRYei9KVEhOakdSdjVDZXZqVVRQK1NnQnpDQk9LR1JqY1JuRStjZgpMUFo2Y0tBTTZtbEMrL3V2ZjFDVUM1OG54NXh0YTI4citleUVBb1d4YTBMUFBMS0RBZjZJa1N3TE9ENUwwWEZ2ClJCVk5KS2wzWEUweHdmNWRnR0FvVmJhSjNRcnhBL3l5ZzFCemRNQXlwdjdrNFVIODJ4ampJRUNjWjB5ZndybUkKWTdmQ0N2V0lmSjVUOWJLa2V1QWZzdz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  generated.b1aa902e0990: LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQpNSUlFb3dJQkFBS0NBUUVBMnEwSmRQNGJEZGlMSjZHNkZ0Wm5pS1VjaHBMNEUvWE9OMG5pWW83YWpxaWxUVmhYClRDcHp3bGNzREdGTnV6dmw4dkpneWlZbDFnSE5xYnN0V2xOODVOTlFJK0lxMml3aHhQQnZ3STRGVEVZYUtvZUwKZEVudU9QQnBxUGlwc2orYlRML2lmNHdWRERTWHhJL3VLcFc4MkdWOHd2dzNHOG9YV0ZiQjhXYjhDWEcvMWM3UgpWeDE3bzZvd0NhY3IrZTVLUENlNzkzOUlGLzlKVnlIbHBvd0xjcE15RjlmMHA4cGNWWmprN2lsVlNCZmd4V0tHCkhLYkkxbHd2eURMWFpZdFdkTlIvODcxemcwYk9ndXhmRzJZamc2Mi82UEhCWElYQUl5STlBZnA0Smg3ZEtsV3YKaDZhLzhBOTVIV2xLWDBncFVvMGlqanhmZk5aRjJqQ2lFOWQvendJREFRQUJBb0lCQUVVR01vSjl4TzloWjBjNgp1dUVEaTBtc0NHMklEWXRMWHV5L3d4Z21ER0hVWk4wZG9leVdSOVRUckVFNkk0MlNzaG8ySEl3aWIzWDJPc00xCkpITXJBRFRBYUw3eTRHRGVaa2hpTm53YXVCeGowbFdUVkZjQUVSUmkrbzhOOG82am1qTW5MR2pqUUMrS21FOUEKdVVZeTNwbVZxMFJtMVVSTnpZR2lYUFNFYzlETXcvUktiMThlNXFtaXZiMHA5NElWRU92VWFXaUh0cUMxZ3ZTMAo1R3BaMzZpK1J0NEwrd2ZXU3NZNzhvSkd4QXI1S2w0QVJzTEpjSlZzdi9TQjNmNWJGS3hiOG5HU1BxVGZrSlhjCk4yRUUxbDl0aE1pMjNQZGRiOVhveUxycnhzcDBhWmdIaW9Zdlp1WnI2V29Lbno4WmE3aHptRVd4bFhKa2RkOWwKV1Y4d3djVUNnWUVBOUlrbTdydi9pS2dNOEVaWHhVd3NtbVFSSnNFaUU1R05WS3BTdFJyQTJlcmNONmp1YWhSagpEbGdaVFRKNVBxUVdicENFTkxoQ3BIdG5Cb2YzTGFRL2kyMDVmdkIzS3ViY05mRUI5d3Y1UHZjbDVoblU2ZVJvCkxSenNIbkZEdEd3b3BBUDkwQ1BnNmJ1SnhMUVEyeFVpbmlkMmx0WEZkTjJYMDk1Wjhvb2VCSE1DZ1lFQTVPMkYKelVPZ2dxbzNxWldwWDN6MXpocFE5MWs4WnhkZW42WDhmTlNCeHdDMjJtYjA5bkpZWjB3WE41TXVLMTlUcUJ4bApDQVplTW9Pa3JKZVY4K1JxZ0hoQmNOUXcwTzlhUDdMQmVQU3BTUUg1RE84ekpWR2l6MFRNTDQ5and1YU5xNnU0CndlOFU0ZVZQa2tUVFlwb3dBTDh5YmpvU2JZN3cweGdJWmx0TUhEVUNnWUVBNGhXc0dTMVhwRkU3SlNya0cxWEMKSnp3OVgwZFE2aWE0Tkg4RTJNeFRZU2J6VThLc0t3ZU9UY1RHSDhsNnI1K2wzYk5maUI2VC90N1k4Z0RqVng5MApZTVFyVkdHZXk5dUYzWmxsNTdMNlRtelNiVnVVcm1xdXBvY0hCMTVRNm83VlJFOHNhelBBemxqRmwwZWtEZW9NCmg0eVU1Ly9jLzUrZ3NCSHp0M3BiSm1FQ2dZQldZS2pUd21pVjVOUUwwTVNQbXY3RVBYbS9XcFJIOGJGcVc1N2gKR3UyOHdMQTl5QXMxMGY4NU9xU24rNGk0Sk1mVDdxTFFYRmEraUoxaDRmQmFqaDBCVEY2a3krdC9hbENMS0UrSAo3QWpUMjBLMWRxdTlzUWZWWFFnT0NmU0NYYXVtMHF4cndHSUl1aFZFQTJRZkdENTBpYS9sbDFQTXN0cDdTOTRmCmdPTSs0UUtCZ0FRQVBkYnJ3NW15eDQrbjQ4cnVRT296cjZmcmFYdzEzZlR6K3N6RE5BK0dpK0tRbi9iYXVWanMKWlpkOGoxbDgvMENBVWRLcERUc0JOYnh1b3NTV09XaVZBSitHdVRyS1dVVStneHczSXptVW5HZTRlbHhJSWE3SwpRbGg1aS93WUlzWFdZaCt6QWZXNVlmOFEwelF5R3ZzbWM4RldtUUNxZnpHSUIwdzVzczh5Ci0tLS0tRU5EIFJTQSBQUklWQVRFIEtFWS0tLS0tCg==
  generated.b9faa1fa5e44: MzQ2YTU1NTctZjg5My00NzhmLWI2YzMtYTI5OGE3M2Q4MGYx
  generated.cb8151ed390c: Wk16TW9HTkk=
  generated.ec5a4366869d: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSUsxamZ3bzk1SFRJL0pFdy9BWDdscDV6K1J2VnJBRXN0blo4bTFCdmN3QVQKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
  revision.json.gz: H4sIAAAAAAAA/+xYSZOrSJK+z69o01WZzSLWNOtDsAixSkgIIY3qwBJsggCxi7L872PK995UVtV71jNl09N1KJ0QRLh//rnzeTg/L6ogh2HXLt7+8+eFX2cubNqsQou3xUAsXha3DEWLt8UBhg3sFi+LEnZ+5Hf+4u3nBfJLuHhbFFWSocX7y6Ltmgwl0tenob94W7w+f4KsqNbfRHnvqGtVBI78cfeKTFWVJEkUQXxIwKgKIFH3QEealTNiFUTQJaW1rc6JdhhHyT5renVR0yG0gC0bgg3GK5Jm2TJBqwDiKIPJlEMyHUIJJOsRf1i5/DBnebRmmzKli68A7mE6Kmk66mjNYGVJyXhFVlGN37ciiuCg/tavINhAShJ5B57P7Uq8oiSRBWDdO9Fzlsq4OmcPmPZpcLpQWbFR/cNS2BFzHmlUqW/JiqnqI3F28fEecppngCm9IidoWTo2HmezKrXoLMx+yRpu7cRbxzmKu0zvqlYNnTHgxK1wnBQlu2+y1V5j83z0/Zy6onugYiX+wCi0NNf2iBfcYcdmd3ew0iI2Dc6aBn1NpKcxXpcYKKaB97a4G0aQ2d5NUKIr0jHUH/IR9ViEHYQYO7hhSvu+Ka50x0xjj9dj3VufzvSWqt1j4lGmm6Xpo3xYl9DgkscVEeTJcJFzjLEtH1KWMldG601dqVLbbljm0+g+1qNoZjt7w0DxDFeH2m0oWA4Y2ME9UV/RoeBV3dUttaI4bzWf9lE1VunOizlOBKMMgG+l5pobpeQsuXt8B+wNJgBbAol+MwVcuSJAHCPNtk+mYCui2CrAPq6F0RSEJGmERF4LdiiBHOyExHI3e1MAMScLDpCeln6xICX2SRCcVlufvD4N8BJeYvOsXTquTNfggU0SsITkdk9vmcKPuADsdg3AVgS2DK6IrDAprdlUujFHjlNvR+RqgYFN+zMtcPuM9Z3VpnGNMihCoY5Z7zgwZZIqdHf0zLCexytiDqq66SweMq4eSLolFArw4oliIoMQUVNVQSAUugHz+3Jcsa7O0N4kdDegunxox7R4RWt3opbzMjrLZ9EgDfGRns9VV7tm5M2Y5mysXNkPtAiH/OjslodEmEVhqyv7PNwjeRnGV2TsLkyoA5MpC3GJ9UNMiEeR5tBET51Pcs0SPmRQnSYfN3Y7Q5dAzKi3w2hsJdrAvfVwRXvBtTS9WHkyPo0xHSUKqNzA11Z2MwHs8UgIYY5M8KgH9kYdNxw55bkqi+EFf8RjU6pXdGZjURxOaqzRDh/oN9iDuB3/8Y8r+hAQ2ZK+IyqLl0X2VKwVxfg0TbOvMcevXimWi18DJly9+iTP+ewq4vD4Q9/g49cytdurLnDkv+ny+ZtMiZQIbDAK9lnSSXcURFVWdSKPx4qnN46KafKIAY8tanpe7ge3AXLboQtXEsIQjsD5BPf3xhcvi9pv27FqnqDLLaGV2e5ipreEjeTN4v395Xuq/E2BkwbCLkPJ4m2RwqKoFi+LBg7Z16XPlX2dNH70lOnYL1r4lOmvki5WKM4S06+/r+ot7J6W2+9A8Ou6xT53BwnWRfUoIfpBh2jTqv5oEDUMn7dbWMCwq5rndel3YWr4ASza51+/rv97w/vLooNlXfgd/Fj5ybCPUNX5XVahj12oQuHT0cWczUqx1Kez4kc2v6EIK9T5GYLNl96XlX7yDezbM7iv4J+73396f39//+llkVbV7cvyL23zi/kfNs1myEIIwrDqf0fNbyJIYVH+vU2xp4PF26Ju4GuG2s4visXLrx6+jjBL0u5ZtMQzzK8ovwB7hgcHiD7a+a+M/PTM4g8wB88U/CqhWhX8n8PFP6GtG1j7DfxcE4Ef3qo4NrIy6xZv+K9T/09S1vnt7fcpe74Lbec33a4qsvD5mltwgM3imcp/O00vz+tvL+ePKPuc4DJLmicbfzrKXhafQ/kXE1i13T8tNPITa09z/VMb/hy0fYb/ry+1CBaw+3F1rT7xFPsNHGFR/El4+gX8T89dCUTwWfzRh484K77pNPYNUot9HWP+/vDLZ2nEPQq7L2Q2PopAUae+1ZfP0wGq+2f4AcHCmIkIPmR9OiCePA1+0cPvtuGX/73bvs+igfrkEK4CPKQokufikAgJ6pPD/9Fh5Y+ASCDaNdngd1CHj09YVhEdUzFPh1FAhFEcfsLybzwL/cEIRfApMirAqTBYhRDHOQJffUrrzwsRNt1fQ+lfQ+lfQ+lfQ+n/91Cq/3bQ3B/A9wRWVeXqKTtA/0gdece1aEcFUpQZGqMw6+6CMv0YprVByZi3tXCUnSvWz+9Z4bipd0WOWM9jEbaSsrb6eSi4QUse2bkgko11D9ruVFgcbVm2ulTvZDam004YRpVaO/LZ1ytoXFEko367E+r7LqvbfBk4BpbF1OhK0sGbVKzX6xNHKi43DuNK4SrvtA4E7hRwoqdgRMjur8idCLZiqlH0w2YJaX0nQpZf8eoa4zX3sSnqajTC2nys+RivuTp0L/mNzQr3IMTJdNKVK9rogUoU4/CQDO9y7k6Rtcc4lpgTPNgm/RQr5DlPGBJjdhvBUz2gPlQexDWlpWykF6fhilLGxzjA05tToXt4Uh8rPMvzKY6ty5rMxUzmI2weVQnYQACVKgD5qJiVxk9bPr3gIXNFfS9LGV62okKq0rkzvP6BjVNSSsrmeLHwqIKP0553nEaWGZUiD21akRt1zIKVR25bk7gibWM2QHKAb7APSpHg5ZZmFhr9XphyvDg57joE8n6fLSvO4iomL3MTGUqe2+JSL2UeXFF/PD9Wdene8X1JHPfWfFYyb3eQQ14yR2yvBwQH6XuZDQFe85Tqytvh6J+yTXcXiWQ44FdEK/VlxWTLfUcZyzE+Hdozy1WaMoGG1gsK7FtDCzW3HbCDsIrpYK1PAYeUw+7uxDfNC6/IImWZKPguNTNytYuigPeqh9E0U1vj/iXZZNV5uPSXhjlVOpq5i8+mcymfpsLTblHEF1d0crlxDI9icpYBr95KthmwTE9MTr5403Fsy9Lea62cybRiuXp96PYNIGETWkze++k+vyKpSC6Oo9G7u30KalG2jFSsNx0Sqnhl+DaWkTgdD8JK74PQimWBHwd6N4QFnaIjA/fVFRn7ud2gtdQpY1WDHY+Lu4QJem0ybJucjhnKIrLovHVkkR7O0xeuqqCwMT8w01tyfUXzcZsk92p1v5xqbzUTc1rbPHHjLlMEEeNxsXUQplEkyTLAeaSdL/joWbTZ6wTv3IWpuCIRXKBZbW+NBl1uub8nm1QILXvEt7y/Yw0B7g71wd7Q0pabNVfJZtwxDYrPx9637kxPXdEIuSMF3d3t5jjnuhqBwT2CvDoEZ3bEp0S9FJ25kb4wTaWnVjkQXr2WWe3Q3BTCE69Im0fewyObyXzK2nAyaU7O+RDMR05v9RFundBRNlzBNPSyWAVWnAmMg3XsmUuk3J14/IrOpt24igIffL9eXYqCZg3GKedD4PbHprz3dRVuBIK2mYp19zLX+vMOzEW+LnB4k2BlXlFKPY40hoUYvUxaYTN3qzrQSllMzsLprOfOWGYubdkGbh525cDKO6/ETvV+wwXr+4lm0ytSepIbDcA/QEvgMUdv7we0pDJKM2OHvRu2t/aXmUakVCz4eYoLzpq5PZYd5heiocvLzRWxIHdIXCeie8+3dux6drIV44Po+X2J36dmVFS1T10ZkHasSDSe+VhREDuz7Wr2wFPxFSVbc0nZupAAG+yioBnp8jFRS0RxTW9vq7lh4sb3RmIVO/OynSULLJVsqdsIC/zezdsrulwiLicKDsNFcIz0WnJawQqmvmoPp+0pc4G2VHqn0U/H4zKZxpU6l0ekQAoWk6r6rH5FdpHSGTae1dY7ndPlDOITfY45G5/thzK0ZcitT6Ut3uNZUQV8pNuWe3xqVd9vQl+++f3hOevTaZwMGZIiV2QYRSRJsOynOeOXb3U/vSzC1EcfgyNHQZ/hCYahSIaOAvh1hGxr/+MDXzUi2LyOWZe+xn5WwOg1r4L2uagvA9gs3oj3//ivAAAA///CAWfK0xoAAA==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: helm/shop/state
    deploykit.io/digest: 4347e580a5602ee9473e2e2c0b56c3d8
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
  creationTimestamp: "2026-12-31T07:48:06Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:generated.3c531e06f890: {}
        f:generated.7a2101b0a7b1: {}
        f:generated.b1aa902e0990: {}
        f:generated.b9faa1fa5e44: {}
        f:generated.cb8151ed390c: {}
        f:generated.ec5a4366869d: {}
        f:revision.json.gz: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
      f:type: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  name: deploykit-chart-shop
  namespace: owner-with-failed-jobs
  resourceVersion: "467"
  uid: 7a6b8b53-53e2-476c-827f-9ea6e0214723
type: deploykit.io/chart
---
apiVersion: v1
data:
  ca: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURERENDQWZTZ0F3SUJBZ0lSQUtuSk5qNkNvYmRlVjJERlFJemdKU3d3RFFZSktvWklodmNOQVFFTEJRQXcKRHpFTk1Bc0dBMVVFQXhNRWMyaHZjREFnRncweU5qRXlNekV3TnpRNE1EWmFHQTh5TVRJMk1USXdOekEzTkRndwpObG93RHpFTk1Bc0dBMVVFQXhNRWMyaHZjRENDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFEZ2dFUEFEQ0NBUW9DCmdnRUJBTnF0Q1hUK0d3M1lpeWVodWhiV1o0aWxISWFTK0JQMXpqZEo0bUtPMm82b3BVMVlWMHdxYzhKWExBeGgKVGJzNzVmTHlZTW9tSmRZQnphbTdMVnBUZk9UVFVDUGlLdG9zSWNUd2I4Q09CVXhHR2lxSGkzUko3amp3YWFqNApxYkkvbTB5LzRuK01GUXcwbDhTUDdpcVZ2TmhsZk1MOE54dktGMWhXd2ZGbS9BbHh2OVhPMFZjZGU2T3FNQW1uCksvbnVTandudS9kL1NCZi9TVmNoNWFhTUMzS1RNaGZYOUtmS1hGV1k1TzRwVlVnWDRNVmloaHlteU5aY0w4Z3kKMTJXTFZuVFVmL085YzROR3pvTHNYeHRtSTRPdHYranh3VnlGd0NNaVBRSDZlQ1llM1NwVnI0ZW12L0FQZVIxcApTbDlJS1ZLTklvNDhYM3pXUmRvd29oUFhmODhDQXdFQUFhTmhNRjh3RGdZRFZSMFBBUUgvQkFRREFnS2tNQjBHCkExVWRKUVFXTUJRR0NDc0dBUVVGQndNQkJnZ3JCZ0VGQlFjREFqQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlRzSkZXWHVoYjBtZVpmTVlKWnQ4bWhGQXkveERBTkJna3Foa2lHOXcwQkFRc0ZBQU9DQVFFQQoyby9EaHA3aERrNlU4OElrVW5WSmJML3hSWTVCOFJpN2FUM0hyVkxtYmxjQnBmN1hVdjZtZ2hHNXRVWE1jcHp3CjZTSUlIdE45ZTZWS2JES05CbEdBWGZ4NDZkTDFDbnJvb2JiQmxLTGVqcSt3MzdWSzY1WHhCdGtBSVY5Y1FmNUMKRlZ4NCt6K2RZRVlDTDJMQ3loWVlvdHBWTWRYei9KVEhOakdSdjVDZXZqVVRQK1NnQnpDQk9LR1JqY1JuRStjZgpMUFo2Y0tBTTZtbEMrL3V2ZjFDVUM1OG54NXh0YTI4citleUVBb1d4YTBMUFBMS0RBZjZJa1N3TE9ENUwwWEZ2ClJCVk5KS2wzWEUweHdmNWRnR0FvVmJhSjNRcnhBL3l5ZzFCemRNQXlwdjdrNFVIODJ4ampJRUNjWjB5ZndybUkKWTdmQ0N2V0lmSjVUOWJLa2V1QWZzdz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  id: MzQ2YTU1NTctZjg5My00NzhmLWI2YzMtYTI5OGE3M2Q4MGYx
  key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSUsxamZ3bzk1SFRJL0pFdy9BWDdscDV6K1J2VnJBRXN0blo4bTFCdmN3QVQKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
  password: bU8xSm1pUFpNaGtnN2RFSA==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: helm/shop
    deploykit.io/digest: 8171f7df26ed2eb7060eb8bbdf214aa6
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
  creationTimestamp: "2026-12-31T07:48:09Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:ca: {}
        f:id: {}
        f:key: {}
        f:password: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"81b87691-c2c0-4c3a-a533-692a27dbc5ce"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:09Z"
  name: login
  namespace: owner-with-failed-jobs
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
  resourceVersion: "964"
  uid: b644e014-4b12-410e-ab1c-318021822c79
type: Opaque
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: bd1b85556423d6a3bf22a7e81860d321
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
    helm.sh/hook: pre-install
    helm.sh/hook-weight: "-1"
  creationTimestamp: "2026-12-31T07:48:06Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/hook-run: {}
          f:deploykit.io/owner: {}
          f:helm.sh/hook: {}
          f:helm.sh/hook-weight: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"81b87691-c2c0-4c3a-a533-692a27dbc5ce"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  name: hooks
  namespace: owner-with-failed-jobs
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
  resourceVersion: "550"
  uid: 0e259736-8d57-4bb0-9fff-883f009b65df
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: helm/shop
    deploykit.io/digest: 7570a75a706b16ea459e847d5cb17680
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:09Z"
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
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"81b87691-c2c0-4c3a-a533-692a27dbc5ce"}: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:annotations:
              f:nonce: {}
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:09Z"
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
    time: "2026-12-31T07:48:09Z"
  name: shop
  namespace: owner-with-failed-jobs
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
  resourceVersion: "1009"
  uid: 71f07635-9b49-4145-9825-6e9a8deb8b96
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: shop
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        nonce: ZMzMoGNI
      labels:
        app: shop
    spec:
      containers:
      - image: shop:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:09Z"
    lastUpdateTime: "2026-12-31T07:48:09Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:09Z"
    lastUpdateTime: "2026-12-31T07:48:09Z"
    message: ReplicaSet "shop-96d6b5457" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: 3b1b41a33a4604f578a3557130dd37e5
    deploykit.io/hook-run: 3a2db324384063add69ecd22f49b2dcb
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
    helm.sh/hook: post-install
    helm.sh/hook-weight: "2"
  creationTimestamp: "2026-12-31T07:48:09Z"
  generation: 1
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/hook-run: {}
          f:deploykit.io/owner: {}
          f:helm.sh/hook: {}
          f:helm.sh/hook-weight: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"81b87691-c2c0-4c3a-a533-692a27dbc5ce"}: {}
      f:spec:
        f:backoffLimit: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:09Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions: {}
        f:failed: {}
        f:ready: {}
        f:startTime: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:10Z"
  name: announce
  namespace: owner-with-failed-jobs
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
  resourceVersion: "1122"
  uid: 8ea225be-9f63-4bdd-ac6f-9a6d341d7136
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 8ea225be-9f63-4bdd-ac6f-9a6d341d7136
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 8ea225be-9f63-4bdd-ac6f-9a6d341d7136
        batch.kubernetes.io/job-name: announce
        controller-uid: 8ea225be-9f63-4bdd-ac6f-9a6d341d7136
        job-name: announce
    spec:
      containers:
      - image: task:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastProbeTime: "2026-12-31T07:48:10Z"
    lastTransitionTime: "2026-12-31T07:48:10Z"
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: "True"
    type: FailureTarget
  - lastProbeTime: "2026-12-31T07:48:10Z"
    lastTransitionTime: "2026-12-31T07:48:10Z"
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: "True"
    type: Failed
  failed: 1
  ready: 0
  startTime: "2026-12-31T07:48:09Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: job/job
    deploykit.io/digest: 194db1cd8e021882863fee6299683dea
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
    deploykit.io/run: a7937b64b8caa58f
    deploykit.io/run-spec: cdd62aeb1fc936a86d21453e78ff00a3
  creationTimestamp: "2026-12-31T07:48:05Z"
  generation: 2
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
          f:deploykit.io/run: {}
          f:deploykit.io/run-spec: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"81b87691-c2c0-4c3a-a533-692a27dbc5ce"}: {}
      f:spec:
        f:backoffLimit: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:05Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:suspend: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:06Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions: {}
        f:failed: {}
        f:ready: {}
        f:startTime: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:07Z"
  name: job
  namespace: owner-with-failed-jobs
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
  resourceVersion: "656"
  uid: e6a915e7-bde4-43cf-8c7c-f426cd9d633f
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: e6a915e7-bde4-43cf-8c7c-f426cd9d633f
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: e6a915e7-bde4-43cf-8c7c-f426cd9d633f
        batch.kubernetes.io/job-name: job
        controller-uid: e6a915e7-bde4-43cf-8c7c-f426cd9d633f
        job-name: job
    spec:
      containers:
      - image: task:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastProbeTime: "2026-12-31T07:48:06Z"
    lastTransitionTime: "2026-12-31T07:48:06Z"
    message: Job resumed
    reason: JobResumed
    status: "False"
    type: Suspended
  - lastProbeTime: "2026-12-31T07:48:06Z"
    lastTransitionTime: "2026-12-31T07:48:06Z"
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: "True"
    type: FailureTarget
  - lastProbeTime: "2026-12-31T07:48:07Z"
    lastTransitionTime: "2026-12-31T07:48:07Z"
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: "True"
    type: Failed
  failed: 1
  ready: 0
  startTime: "2026-12-31T07:48:06Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: job/job-done
    deploykit.io/digest: c4690e6375d2bc2e01897368ce501bbd
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
    deploykit.io/run: a7937b64b8caa58f
    deploykit.io/run-spec: cdd62aeb1fc936a86d21453e78ff00a3
  creationTimestamp: "2026-12-31T07:48:05Z"
  generation: 2
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
          f:deploykit.io/run: {}
          f:deploykit.io/run-spec: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"81b87691-c2c0-4c3a-a533-692a27dbc5ce"}: {}
      f:spec:
        f:backoffLimit: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:05Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:suspend: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:06Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:completionTime: {}
        f:conditions: {}
        f:ready: {}
        f:startTime: {}
        f:succeeded: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:07Z"
  name: job-done
  namespace: owner-with-failed-jobs
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
  resourceVersion: "661"
  uid: 44a7bcb2-febc-4b44-aac2-97703534e31c
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 44a7bcb2-febc-4b44-aac2-97703534e31c
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 44a7bcb2-febc-4b44-aac2-97703534e31c
        batch.kubernetes.io/job-name: job-done
        controller-uid: 44a7bcb2-febc-4b44-aac2-97703534e31c
        job-name: job-done
    spec:
      containers:
      - image: task:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  completionTime: "2026-12-31T07:48:06Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:06Z"
    lastTransitionTime: "2026-12-31T07:48:06Z"
    message: Job resumed
    reason: JobResumed
    status: "False"
    type: Suspended
  - lastProbeTime: "2026-12-31T07:48:06Z"
    lastTransitionTime: "2026-12-31T07:48:06Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-12-31T07:48:07Z"
    lastTransitionTime: "2026-12-31T07:48:07Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-12-31T07:48:06Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: 0c48db54d7f2d0f76542bd211890973b
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "1"
  creationTimestamp: "2026-12-31T07:48:07Z"
  generation: 1
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/hook-run: {}
          f:deploykit.io/owner: {}
          f:helm.sh/hook: {}
          f:helm.sh/hook-weight: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"81b87691-c2c0-4c3a-a533-692a27dbc5ce"}: {}
      f:spec:
        f:backoffLimit: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:07Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:completionTime: {}
        f:conditions: {}
        f:ready: {}
        f:startTime: {}
        f:succeeded: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:08Z"
  name: migrate
  namespace: owner-with-failed-jobs
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
  resourceVersion: "926"
  uid: 395d39c4-e084-4763-a500-d02d8f3c62b6
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 395d39c4-e084-4763-a500-d02d8f3c62b6
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 395d39c4-e084-4763-a500-d02d8f3c62b6
        batch.kubernetes.io/job-name: migrate
        controller-uid: 395d39c4-e084-4763-a500-d02d8f3c62b6
        job-name: migrate
    spec:
      containers:
      - image: task:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  completionTime: "2026-12-31T07:48:08Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:08Z"
    lastTransitionTime: "2026-12-31T07:48:08Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-12-31T07:48:08Z"
    lastTransitionTime: "2026-12-31T07:48:08Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-12-31T07:48:07Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: c07a7b659c3214869fe4de61ae05993f
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
    helm.sh/hook: pre-install
    helm.sh/hook-weight: "0"
  creationTimestamp: "2026-12-31T07:48:06Z"
  generation: 1
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/hook-run: {}
          f:deploykit.io/owner: {}
          f:helm.sh/hook: {}
          f:helm.sh/hook-weight: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"81b87691-c2c0-4c3a-a533-692a27dbc5ce"}: {}
      f:spec:
        f:backoffLimit: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:completionTime: {}
        f:conditions: {}
        f:ready: {}
        f:startTime: {}
        f:succeeded: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:07Z"
  name: prepare
  namespace: owner-with-failed-jobs
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
  resourceVersion: "737"
  uid: 9f0c7106-1b54-4477-970f-49455e7f02b8
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 9f0c7106-1b54-4477-970f-49455e7f02b8
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 9f0c7106-1b54-4477-970f-49455e7f02b8
        batch.kubernetes.io/job-name: prepare
        controller-uid: 9f0c7106-1b54-4477-970f-49455e7f02b8
        job-name: prepare
    spec:
      containers:
      - image: task:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  completionTime: "2026-12-31T07:48:07Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:07Z"
    lastTransitionTime: "2026-12-31T07:48:07Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-12-31T07:48:07Z"
    lastTransitionTime: "2026-12-31T07:48:07Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-12-31T07:48:06Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: resources/resources-job
    deploykit.io/digest: edc3bbf5ad65cac8e68ed6706b10b803
    deploykit.io/job-spec: bb632c1698023a96
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
  creationTimestamp: "2026-12-31T07:48:05Z"
  generation: 1
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/job-spec: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"81b87691-c2c0-4c3a-a533-692a27dbc5ce"}: {}
      f:spec:
        f:backoffLimit: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:05Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions: {}
        f:failed: {}
        f:ready: {}
        f:startTime: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:07Z"
  name: resources-job
  namespace: owner-with-failed-jobs
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
  resourceVersion: "648"
  uid: aecf9c3b-4177-409a-932c-9a57af8fd77a
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: aecf9c3b-4177-409a-932c-9a57af8fd77a
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: aecf9c3b-4177-409a-932c-9a57af8fd77a
        batch.kubernetes.io/job-name: resources-job
        controller-uid: aecf9c3b-4177-409a-932c-9a57af8fd77a
        job-name: resources-job
    spec:
      containers:
      - image: task:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastProbeTime: "2026-12-31T07:48:06Z"
    lastTransitionTime: "2026-12-31T07:48:06Z"
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: "True"
    type: FailureTarget
  - lastProbeTime: "2026-12-31T07:48:07Z"
    lastTransitionTime: "2026-12-31T07:48:07Z"
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: "True"
    type: Failed
  failed: 1
  ready: 0
  startTime: "2026-12-31T07:48:05Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: resources/resources-job-done
    deploykit.io/digest: 98b0d7d429e4bf13d6ce86bf83f6b929
    deploykit.io/job-spec: bb632c1698023a96
    deploykit.io/owner: test-operator/test.example.com/Owner/owner-with-failed-jobs/shop/
  creationTimestamp: "2026-12-31T07:48:05Z"
  generation: 1
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/job-spec: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"81b87691-c2c0-4c3a-a533-692a27dbc5ce"}: {}
      f:spec:
        f:backoffLimit: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:05Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:completionTime: {}
        f:conditions: {}
        f:ready: {}
        f:startTime: {}
        f:succeeded: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:07Z"
  name: resources-job-done
  namespace: owner-with-failed-jobs
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 81b87691-c2c0-4c3a-a533-692a27dbc5ce
  resourceVersion: "654"
  uid: f440bed2-1741-4e94-b9e4-f0726fcd27ab
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: f440bed2-1741-4e94-b9e4-f0726fcd27ab
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: f440bed2-1741-4e94-b9e4-f0726fcd27ab
        batch.kubernetes.io/job-name: resources-job-done
        controller-uid: f440bed2-1741-4e94-b9e4-f0726fcd27ab
        job-name: resources-job-done
    spec:
      containers:
      - image: task:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  completionTime: "2026-12-31T07:48:06Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:06Z"
    lastTransitionTime: "2026-12-31T07:48:06Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-12-31T07:48:07Z"
    lastTransitionTime: "2026-12-31T07:48:07Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-12-31T07:48:05Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
