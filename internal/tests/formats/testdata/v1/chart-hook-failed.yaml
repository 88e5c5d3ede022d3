apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"helm/shop/state","objects":[{"version":"v1","kind":"Secret","namespace":"chart-hook-failed","name":"deploykit-chart-shop","removal":"keep"}],"notes":{"progress":"{\"change\":\"84ea691664265dbe\",\"number\":1,\"hasSecrets\":true,\"done\":{\"pre-install\":2},\"failedEvent\":\"pre-install\",\"failure\":\"Job
    chart-hook-failed/migrate: has failed: Error: Job has reached the specified backoff
    limit; pod migrate-9snk5: Error: container app ended with exit code 3: the table
    is locked\"}"}},{"name":"helm/shop/hooks","objects":[{"version":"v1","kind":"ServiceAccount","namespace":"chart-hook-failed","name":"hooks","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-hook-failed","name":"prepare","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-hook-failed","name":"migrate","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-hook-failed","name":"announce","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-hook-failed","name":"farewell","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///chart-hook-failed/owner/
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
    time: "2026-12-31T07:48:13Z"
  name: deploykit-owner-6e01b5c294ef
  namespace: chart-hook-failed
  resourceVersion: "1370"
  uid: d6476678-23ad-4909-a316-cc1932d0662b
---
apiVersion: v1
data:
  generated.3c531e06f890: NnFFM0owMHlKTlZhQUNWaw==
  generated.7a2101b0a7b1: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURERENDQWZTZ0F3SUJBZ0lSQU1wc0VPSzNGdFZ6TWhOeEphSUZWSWN3RFFZSktvWklodmNOQVFFTEJRQXcKRHpFTk1Bc0dBMVVFQXhNRWMyaHZjREFnRncweU5qRXlNekV3TnpRNE1UQmFHQTh5TVRJMk1USXdOekEzTkRneApNRm93RHpFTk1Bc0dBMVVFQXhNRWMyaHZjRENDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFEZ2dFUEFEQ0NBUW9DCmdnRUJBTmh5alJLemRNb3N2cmVERUFnaUY3RVVHdUsvbFI0b2UzVWF2azYwOEU2QnhaVFMzc0xmbEhBbEV4UXgKeitYZnlrYlNaSGFkQnh0a3JxWW93OWhOaUg2bWRBdmJnbGVkTmpRT2thZDhNeHV0MUIveXRueGU1UjlkWE51NwpOQWREU0hWZDVqQU9sU1M4TlBsL21JSXB6b0l1d3FUQTRZQlFCYkZGNDBIcmVmNmpVM3ZDWjJ5RmtPUEJPTGJ3CmdIRzBUZ3k1RDNQZ1Buc1hqWWtGN1lSQnhuYjF4dkxTZ2FodHUyd3puOVkvS2VZYzVUWUFhSFlHallMTlM4SjYKNlczd0FVUEU4VDNMYWlaRWJQQkRyMEhVQWRVOWRGbW5xSE5YQmNMVVI2a2JzRWE5NE1Fd2kxRUZnVzQzMm9hbApOazNqNkY5YnRDSmF5alkwaGNzYzFiUWMzdE1DQXdFQUFhTmhNRjh3RGdZRFZSMFBBUUgvQkFRREFnS2tNQjBHCkExVWRKUVFXTUJRR0NDc0dBUVVGQndNQkJnZ3JCZ0VGQlFjREFqQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlNyZXBUc2VXcXFwQ3JWUmxDWGFGSUR5WHNsSHpBTkJna3Foa2lHOXcwQkFRc0ZBQU9DQVFFQQpIR2ozd1psUzkyNmU4Sis0WDJsZ1ZwUDRmZ2daenJBOTJacEhQVEZtNGErS0dNbnhraFVkSEhKcmN2RVY3VjlrCk0zU0xjVHpYREJUb2poSEg0OVYwb3dzTmYwRUxJZW92cHdOUUFhajhha2VzRXJjMjNLbGtCSWUraGRrdnMyL1UKMEd4cWZ1a3daYWF6OFhReFZ1MlhweCtxL2svVkFXdkY1NnlQOTMvdG54RGhOcWxQRTYydThmVXJnSGMwQnFJUgpQL1pqaDhORmdXZ004cm9hZEszWUJBSkRGWGcwV0k0N0tlMnlLcE1oTDZvSGo3VUVEU3VIUENERTZ6Mk9TV2wwClhpVjhRRVg3NEV0RUw3akRRbVF0dVlldzNkcVRYbDJiVUpoVFNwNUVOY0ZCcHV2cENObnhaQmtrWnVkRXU2VUUKT1E4a1l4Ni8wOEZaT3ltampuVHkvdz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  generated.b1aa902e0990: LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQpNSUlFb3dJQkFBS0NBUUVBMkhLTkVyTjB5aXkrdDRNUUNDSVhzUlFhNHIrVkhpaDdkUnErVHJUd1RvSEZsTkxlCnd0K1VjQ1VURkRIUDVkL0tSdEprZHAwSEcyU3VwaWpEMkUySWZxWjBDOXVDVjUwMk5BNlJwM3d6RzYzVUgvSzIKZkY3bEgxMWMyN3MwQjBOSWRWM21NQTZWSkx3MCtYK1lnaW5PZ2k3Q3BNRGhnRkFGc1VYalFldDUvcU5UZThKbgpiSVdRNDhFNHR2Q0FjYlJPRExrUGMrQStleGVOaVFYdGhFSEdkdlhHOHRLQnFHMjdiRE9mMWo4cDVoemxOZ0JvCmRnYU5nczFMd25ycGJmQUJROFR4UGN0cUprUnM4RU92UWRRQjFUMTBXYWVvYzFjRnd0UkhxUnV3UnIzZ3dUQ0wKVVFXQmJqZmFocVUyVGVQb1gxdTBJbHJLTmpTRnl4elZ0QnplMHdJREFRQUJBb0lCQUFlSUlPbVVMZzIwOWVQNwozd3h4WjBLbHNQUFA5OWZuVDdoNCtFTlQzNExUMkRUQUM3bGJQMWFScTdMSnN2TE1VVVVhb0IxU2hJTkxBeHJNCkUxaU5CaUZtR0dhck9rTmpPSllpSmFaZTE0WndpNCtiQ2dlVTQ4TXVKQU9QWlpXVkhVbmNQUnpSL1JXY3FQay8KbStaM252Ui92UTB2bXdrMGY2WTJDTnpyM1VCampTYjFZQjdaRlNrQ1lYYVZWQlJKajRTWXl6aWVrYkxmY28vQgpodHpDRUdSV3dGQk9EbzIvMjhsT1JJSmdTam42Y0Z3UzdqZ3BqTEl5dEovYS9YeDVVVWpiYVk5Y0hyaGdCMEtuClNDK3MxNlFIdk5zaU1MSkxhQ2dHU0hkZE1JUnlyaTdJNzJ5Nmh5dWJwMWFJc0JIV1hHellHQVFnVGk5T0toL0oKMEczZWQxRUNnWUVBOXV3VkpIK2trcFdLM2FlZ3h0VUpXWWxCbEwyQXVON0VZbGxUZDhWbEdFZTZDWDNoYk1UNQpvb2d0RkttcnR1TVZXOHUzbXQwdTdBMTJhTk5kMVIyR3lyTFhQYk0yelhhMFJPWjZpU1Frd3p4TTdLUEJhVkw0Cmsyc1ZlWEtNc3BLbmxiTzh1MHdQRHNwQ09NS3oyUnlDM1UyK2R4SmR5TnAwK0M5ZHJDSUpidU1DZ1lFQTRHZW4KaHdvbnFGejRLejRsUmlURE9Xdk5RMitlaEp0YXNuejV1ckhubThrUWNyNTc1dkQ5ZnFIbWtrbEhxall6SEQ2ago3QkJyeEx3dkhKSVl1Qm1LTC9yRGp2aXUrN1lMeXBDTFhyS2xLWUh3MHRNR1VKVi9IbUlHQ0hVZnM5TFNzMGxGCmloOGZxRG83NlFibWsyamx3YSs1aXZHSDR5WXBzdjYxRjA3MVkxRUNnWUVBcGx1a1d2VE1jaDNpY3pmT3NHY3oKWjJsOEQ3UWxGMml1c3Z3dnFoQUo3blBVdVRSZ1BpSHZkanQ4OCtEa1dkRmd3SG5kOTY1eFFJUkpkSktETTJRegpQam1Ebm9ReHRmZjF1RDMzN0pHM1d2b3pjWE5haVpWbStCczdXcGw4aFlzYzhWVXBJSjg3dmVFekFIN2RJTGQrCnk0N25kZDJmNWdTWXJlVnJuTjlKcjdVQ2dZQlhoN2J0MG9Vemc4ZjlQZ2xWK2VMNFU5ZEYxWlQwVHBDckRGcHcKZXhKSFRyOE9zc1FyaVphblBVbHRpQTNmRTdNTjhsVUlNRU9KQW9veHo3NjZtS094SVZRRVFYWW5rcE80MkhhMApZbVJQODNKWEdaN2Q4ZUlhbk11VG92UFJ0WXNnQ1pXSlVhaU1ldUtCZTRLV3Z4VFhYczYxcG82RmlJNDlWbUtXCmkrTGxjUUtCZ0VJRU9FQldKNzZsNEloUnovUXZaRkJBNUM3WENFT21PcTl0Szl1KzZXWU9DT3h1aVN0NktDZFAKcUpsL2haMVRjQmkyOHBUanQ0SDhZNWs5SEw3SWcyaitza1A1cG1CU2U1cGU2NG5IR0s3c1NhWkNTTlRCM05NSQpkUzlReDZia1pUZm5LVFhvT2UvUzNKU0pta3p2anhYN2JSS05QUTFVQWhBWVVrN3FiN0g0Ci0tLS0tRU5EIFJTQSBQUklWQVRFIEtFWS0tLS0tCg==
  generated.b9faa1fa5e44: MDgyNjg4MTEtMTlhOS00ZDUwLTlmM2YtMmJmNThjNDc2MTU0
  generated.cb8151ed390c: WFhuVmVVc3E=
  generated.ec5a4366869d: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSUowamNNVlEvQ3YwVnZXRDBlNERZVEJqR2YxT3M4SCs3WVFHSXMzQkpLRGcKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
  revision.json.gz: H4sIAAAAAAAA/+xYSbOjSJK+z69o01UvW2wC9Mz6wCoWgQABEhrlIYBgV4BYJZW9/z7Gy8ypl1WZ1jNl09N1KJ0QEeH++ecRn4fzy6IOCxj13eL1P39ZgCb3YdvlNVq8LkZ88bIocxQvXhcHGLWwX7wsrrAHMejB4vWXBQJXuHhdVHWao8Xby6Lr2xyl4tfRCCxeF5/mHy9tVfNvguS4qqwKnCu9v70gQ1VFURQELjmk3KTyXKo6nNF00l4n5d5/Gpl514Aq+2o0iXag6fVZzcbI5Gxpx9vcdEHiUzINrttyuCdxd0OKiGyMRC6VJ+xhFtLDeEqT+bQpw+XBlmMfhqsShqtO5pMjTTG9X5Ah19OPrQgCd1B/65fnbU5MU8ni5nG7Fi4oTSWeM7NH4ejP2Ki7sYWixKW5zEjedtBXlUPVkPTAWNIYK9H8/eweyG6XVApXSXf7fkHP5Sl5lOHhrICYv/dlewvqaZOZuUJfY24M0wrGZmHvSxCzxn3ocX716NEdrp1NfDIH5oJMLhYPih+vC25fHQ6saVWrq6o2z1odppvLUQFv86EsU5jSwoQuPHIUzsRDLvcWv9+F0wWlyhZz08daJK3UQt2pCEqZCRz+jkL8Pu4OKcj6gZieaBOsdBhEazfggBJsi2BnHliNviD6SE6cZ0msS+5AfpZCixdbTPG42NvE8hXdFPPERzvPocuwk8CGMqQpxyU5PVIkUYPqgsySLGh5E/aCBh5FgGVRF+GhHZG9IXCTxHHAzAyZncQ0EH0HszhbWfGcLXKpXho8tr0gDvdizbaPBm9vBaHbcrYn85PB82na8qkk83YkcgVn8anpK47Bcwkr8S4nzpZ+tSCm9pHnDy1s3A4eb7dGaH2nEk5AVsXHqauUJ2fyaXnLyny7mTCeszuZ4/YCZ0vcBSnbgpzO1WFD0JDVltSJqFK/sagkTc/PltsQ50axXPlKgaW+NdC9zLxYUbQ2GiWf8TflBRnkYRe5z5PIu3WRKQq18bF66swEk3YqrMdmMm0OFCwoYSe1EUHqVcmrcJnF5dgRK++CsO39lgzldAbgyZ7suz8Qp+a+vK3Klc8dR3lNP6wNuerRXczMW2VJNDGwidemSoTxN9W5IGt1LjLWlNNjarBtDWKdDHhOE+VTih1VitEh8dAbI9vRtVIwniQeBsUSRIl+EvvDscIu6JT7rC2dGErqpR1TiPbV7ocATmR8c08VEXpa5h6atWRGMt8MYyOY6H7my/I8xNJAe9IF7W22DO70CmPl8/5xLQrkPlbTP/5xQe8CIpniD0Rl8bLIZ8XCWIJmWRz/hG/A5hMVr7FPm4RMPhFhsmYjiqHxNTXrG3x8L1OWo/qcK/1Nl4JvMiVQAmdzE28Hok74Ey+okqphRWT49koYMX88ihikxMDli22C7ztWWTKBvVU7ktd0Mf0A9/fGFy+LBnTdVLczaPomkRqGPTTTB5zgl4u3t5cfqfI3BU5bCPscpYvXRQarql68LFo45l+nzjOHJm1BPMt0AqoOzjL9VdKFGiV5aoDmx6rewX623P0AAmiabvWxOoiwqerHFaKfVIguq5v3AtHAaH7dwQpGfd3Oz1fQR9kOhLDq5r+gaf57wdvLoofXpgI9fJ/5wTBAqO5Bn9fofRWqUTQ7Op2QD73uNjurfmbzG4qoRj3IEWy/1L78CtJvYF/n4L6Cn1e/fX57e3v7/LLI6rr8Mv1L2fxi/qdFsx3zCHJRVA+/o+Y3EWSwuv69y1azg8Xromnhpxx1Paiqxct3g58mmKdZP29afA7zK8ovwObw4AjRezn/zsjnOYs/wRzOKfguoVod/p/DxT6gbVrYgBZ+3BMhiMo6SXb5Ne8Xr9j3qf8nKetBV/4+ZfNZ6HrQ9lZd5dF8zE04wnYxp/LfTtPL/PztcP6Mso8JvuZpO7Pxp6PsZfExlH8xgXXX/9ONRnxgbTY3zNrw56DtI/x//VaLYQX7n+8u8gNPCWjhBKvqT8LTr+A/z6tSiOC8+eN3H0lefdPp1TdI3eprG/P3B7jOWyMZUNR/IbMFKOaqJgPmcJ1vB6gZ5vBDnIEJHeObiAHrEJ95GkE1wB+W4Zf/vdthyOOR+uAQkiEWURSxYZMIj3Dqg8P/0WXlj4BIIbLafAQ91OHjAxYyXidUsllHcYhHcRJ9wPJvvAv9wQgF7kNkVIhRUUhGEMNYHCM/pPWXhQDb/q+m9K+m9K+m9K+m9P+7KdV/22g6B+5HAquqUj3LDqe/p45QdFNqTeyRP5Y9ZdiCoJ46xwZUu/SVPGNi57Z0W3dya0WuzB28oKlfepHgubKoWOt4pTu9VsYNpmyJw9DkhUhIhJrczpiwGQR/jREmRzsNOT23NOkpK524oERmKgXHI4LpMB4z1dgnrwZH+9puwpanZZDmaJ/mjNAYYpbKnNx5p8KG/Xp1M13IauiCQvVoU6xE9aPARaGzF3elFS25JbxDM7dPfSYp23g8bdle529bggnFfYIXbLPOnpWZ8vUFxSkw0w7fTahtwoTjbda9W1F/00qnY6X9aMc2j7s4dgSwjvBInnpHuTnD5LRkOrnC7oI8+8iHRQKym0e40KpP+ICpVaubxUF+3J9+zz8hNqkiZ3M8V8+MQ1XdX71dSmAbaDEXRE73+xnTq86yrM0mQS6TUUvJdElq5xKiywlMFVo4cG7MTuvGneF5Hqh5/JCp5o67t8YFSXhu8rl83W5Buy/NYq8FuQbOEKfOU04tQyGFHsUag8btrfP56Cseiizn6aycY3SzytUFXZdnEo3OarSx8TqVWEIHhGA+W9Lji+IQ4gHPnOVDKQQn4Pu8oxXUIXg8c1iGuySqV/wFZf1TkLbOcZL5vVgTK4Kt9o6qpYcC0ZE8HZgibYqd+ui1FVid7mvPK0IQbCKlzVIe09EFHYRlh9O2Mppdbuy0HRDS7UGJY0N1Hm3OqAzxoLPHEDY4UDteOZ62z2DL2ambb/Z6ttLmo0/CGJeENJC4zTD5mrIsy+aokwCm997TjkHFVzuCG0xGCqrKjVm/2kqQFk5kFhru+oLqOu1l/dr2g+Ef2YG89tjAcDgBTDPGHWL7aHcnKzSI5wlgzv5M5we7nJ53g9EtHvg76oJKovPhSTe6RkdVuGcHbLLErhH2hv4knIdAesQyvmvxw2ywpbCJW0HVwsF4x0xtIbqgbKrRTX5S+pOqnNwV98fRtIklzLQedOi5HloFXdnSjto1sx7FTXJTrmVZKbcieCoiXVwQw/PtfTeNiqYGA3/Vd6tWLMZ8WDLB7tEIu1OrV3qgTFhvbD3NXylXdSsoXtJtdocOq+QLyjM2uYk1Q9vhtSSKagLLdT5uFeoRNN1I4zLG4MFXpptqKI+ja0QZmUfPZN9to+cFnYmKFRm7kol86MZpvGWcxiDLG1wntXJljIueZZdieYzldFJQvKHXd1t1tFjTRYOwnxdkFVcR1fa9TxJ8EEmS0bbkcayf0ckE+dm/LvmOOTYVmwVdxPpeo2osM0LpySlMrO7i5QU9KAbFMZGs00PQQr9F5kZrGU9IA/6UMWGP1d4zZZONlVb+Eu6ouVjjZxdzG6EV5Wa6IHjXFLdl911nt/kZIMur+pwjE4kxTLbyVEPaa1xd358MTV/1/V31bck+Bahs9hShAOyCgqtjsaR22p6ZmIUqQMbg1qPl9EGXCuej5oHcgIPOQ0o/jnf3dOpovKlpOVepjX/VjxeUL3dVZOt8KqnSXuKPGkNXlJo5z5U9nmWeWwvMSZD21/1t0+ubYUkfg72wvw/5oad1IbYu6KZVq+yMuxGfE2zjFj2lsMG63Cg7Rk2JYtmV1rq58ge4biBNIWWrM90BnIWD6fKkaagXFB829p0Oy7ObIN091Xu4OpDaQbuWz7G4n5jQ0U3Lxj0u4wKvZG4ho1AfStWPi9CXb35/uM/6cBsnIpqgCJKI4pggcIb50Gf8+q3u88siygB6bxxZCgJ6g9M0RdDrOIRfW8iuAe8f+KIMtP2n9z42AXkF43l8uIawXbzib//xXwEAAP//Zsr0fc4aAAA=
kind: Secret
metadata:
  annotations:
    deploykit.io/component: helm/shop/state
    deploykit.io/digest: b2da1a947c8212e6b062c815858f187e
    deploykit.io/owner: test-operator///chart-hook-failed/owner/
  creationTimestamp: "2026-12-31T07:48:10Z"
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
    time: "2026-12-31T07:48:10Z"
  name: deploykit-chart-shop
  namespace: chart-hook-failed
  resourceVersion: "1132"
  uid: 0d0863f3-a8f2-4bc7-88b9-d435d8383388
type: deploykit.io/chart
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: 6f616400664d31ebf72702039aca7fc9
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-hook-failed/owner/
    helm.sh/hook: pre-install
    helm.sh/hook-weight: "-1"
  creationTimestamp: "2026-12-31T07:48:10Z"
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
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:10Z"
  name: hooks
  namespace: chart-hook-failed
  resourceVersion: "1140"
  uid: d456a00b-ee33-418d-8747-e72cd517867f
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: b48b7b89c6be778c196299ebf13751e2
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-hook-failed/owner/
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "1"
  creationTimestamp: "2026-12-31T07:48:11Z"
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
    time: "2026-12-31T07:48:11Z"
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
    time: "2026-12-31T07:48:12Z"
  name: migrate
  namespace: chart-hook-failed
  resourceVersion: "1365"
  uid: e0807592-e341-4e8a-b2cb-4161a0777562
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: e0807592-e341-4e8a-b2cb-4161a0777562
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: e0807592-e341-4e8a-b2cb-4161a0777562
        batch.kubernetes.io/job-name: migrate
        controller-uid: e0807592-e341-4e8a-b2cb-4161a0777562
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
  conditions:
  - lastProbeTime: "2026-12-31T07:48:12Z"
    lastTransitionTime: "2026-12-31T07:48:12Z"
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: "True"
    type: FailureTarget
  - lastProbeTime: "2026-12-31T07:48:12Z"
    lastTransitionTime: "2026-12-31T07:48:12Z"
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: "True"
    type: Failed
  failed: 1
  ready: 0
  startTime: "2026-12-31T07:48:11Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: e5453d425d9243f7280ff184b296eca1
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-hook-failed/owner/
    helm.sh/hook: pre-install
    helm.sh/hook-weight: "0"
  creationTimestamp: "2026-12-31T07:48:10Z"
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
    time: "2026-12-31T07:48:10Z"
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
    time: "2026-12-31T07:48:11Z"
  name: prepare
  namespace: chart-hook-failed
  resourceVersion: "1278"
  uid: da3c5668-ee38-4f64-bd55-ec3bc2361e10
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: da3c5668-ee38-4f64-bd55-ec3bc2361e10
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: da3c5668-ee38-4f64-bd55-ec3bc2361e10
        batch.kubernetes.io/job-name: prepare
        controller-uid: da3c5668-ee38-4f64-bd55-ec3bc2361e10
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
  completionTime: "2026-12-31T07:48:11Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:11Z"
    lastTransitionTime: "2026-12-31T07:48:11Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-12-31T07:48:11Z"
    lastTransitionTime: "2026-12-31T07:48:11Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-12-31T07:48:10Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
