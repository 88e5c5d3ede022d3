apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"helm/shop/state","objects":[{"version":"v1","kind":"Secret","namespace":"chart-upgraded","name":"deploykit-chart-shop","removal":"keep"}],"notes":{"progress":"{\"change\":\"e399e28dd1f53032\",\"number\":2,\"isUpgrade\":true,\"installed\":true,\"hasSecrets\":true,\"done\":{\"post-upgrade\":-1,\"pre-upgrade\":-1}}"}},{"name":"helm/shop/hooks","objects":[{"version":"v1","kind":"ServiceAccount","namespace":"chart-upgraded","name":"hooks","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-upgraded","name":"prepare","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-upgraded","name":"migrate","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-upgraded","name":"announce","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-upgraded","name":"farewell","removal":"delete"}]},{"name":"helm/shop","objects":[{"version":"v1","kind":"Secret","namespace":"chart-upgraded","name":"login","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"chart-upgraded","name":"settings","removal":"delete"},{"group":"apps","version":"v1","kind":"Deployment","namespace":"chart-upgraded","name":"shop","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///chart-upgraded/owner/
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
    time: "2026-12-31T07:48:16Z"
  name: deploykit-owner-4aa746f13646
  namespace: chart-upgraded
  resourceVersion: "1645"
  uid: d93a3c5f-c9e6-4c78-94c1-2fe6fd90833f
---
apiVersion: v1
data:
  greeting: welcome
  revision: "2"
  upgrade: "true"
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: helm/shop
    deploykit.io/digest: 886268a5f3e3b3213063c08fa78e92e5
    deploykit.io/owner: test-operator///chart-upgraded/owner/
  creationTimestamp: "2026-12-31T07:48:13Z"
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
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:16Z"
  name: settings
  namespace: chart-upgraded
  resourceVersion: "1642"
  uid: 42eaba2d-9d29-4ae7-abe0-efa22cfaefc6
---
apiVersion: v1
data:
  generated.3c531e06f890: VGhqS1NhT1gzSEp2TEVrbA==
  generated.7a2101b0a7b1: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURDekNDQWZPZ0F3SUJBZ0lRVjZ2RElDNTVtR2NXUkowdXFGZ1FkREFOQmdrcWhraUc5dzBCQVFzRkFEQVAKTVEwd0N3WURWUVFERXdSemFHOXdNQ0FYRFRJMk1USXpNVEEzTkRneE1Gb1lEekl4TWpZeE1qQTNNRGMwT0RFdwpXakFQTVEwd0N3WURWUVFERXdSemFHOXdNSUlCSWpBTkJna3Foa2lHOXcwQkFRRUZBQU9DQVE4QU1JSUJDZ0tDCkFRRUEzUGUrTVltak9aMUl3amZBTDVqN01Dck44eFNsWXptcG1Jdm02VEhCNFVzdFpIdHJweFZ0SUhOZTJvMG8KM1c0WjJFTVVWRi83RnhKalQzVElQMldQYjVTd1BsZnJnM21tYUxieDF2MUlwdTVadTdtODZpTkdYSWxCVHdjcQpNMTA1NjY5VklOVys2Y0toMCtYckQ1T2RNQXZmSU5paWMyT1NoMnQ0cXVQVnlDbFlGbThWT1RJUHFnOGpSeDVPCllBVHlRNlpEUlRnSjBVenZaV1pBcWxzQmlvUEhzWDBuaVFYK2pGV1VLZkREdHBqVUVoU2xoNHN1c1hxcndsbTUKWkEwQ0VucGdJUko5WTlLMTU4Wm5ZSjFaR1R0VE40TzdiUTlQTlQ0bXI0RUQzaTNqdlNPV2JaZWNnZEUzek1XcgpnZ0phNCtJcU1Cb3JmQ0tHZlZnOU1aT2RZd0lEQVFBQm8yRXdYekFPQmdOVkhROEJBZjhFQkFNQ0FxUXdIUVlEClZSMGxCQll3RkFZSUt3WUJCUVVIQXdFR0NDc0dBUVVGQndNQ01BOEdBMVVkRXdFQi93UUZNQU1CQWY4d0hRWUQKVlIwT0JCWUVGQUNyRDFVbkJTczNWYXV6bW8zd1hFQUhxZmdyTUEwR0NTcUdTSWIzRFFFQkN3VUFBNElCQVFBcgpRcmVKa2o2dWdNZXNZb0E5eEUxVEI1K25KTGhuNnJHVVB1TURRYytScFpMbG5BRE5mbG1IbEhxa1dYVjY4SERiCnh2aEZUdzBWck5pN1JocWNiNkc3ZFVSTVRXME94T3gwcEx2NE9TenYxbkNiRUdwTkl2amdjTkxKd3hIaUxzbTEKUHAzVzNvM2R2c01ySVJydmJjaEhyOTdxTTV5Ykx1eXBMZlU1cnJyd3o4NkR1V25aeWpoQno5Q2lkVFJCNko0Vwp2OUVxbkNYRWtlMnNoZHJnanFldVgrQVRESmtuUHc3Y3JFODJ2LzdRODVDN08vcTBFeE82UTBPRzNydC9qZmplCko5RUYxblVjZVROS3ozY1A1ZWpLUDRRN0tkaTkzSGMrL21FczdrUW91ck9wZEJpT09xRGFycHdiRWRQUUZjYjcKMEhxZ3phOW9oUSs1STBKZHArZWQKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  generated.b1aa902e0990: LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQpNSUlFcEFJQkFBS0NBUUVBM1BlK01ZbWpPWjFJd2pmQUw1ajdNQ3JOOHhTbFl6bXBtSXZtNlRIQjRVc3RaSHRyCnB4VnRJSE5lMm8wbzNXNFoyRU1VVkYvN0Z4SmpUM1RJUDJXUGI1U3dQbGZyZzNtbWFMYngxdjFJcHU1WnU3bTgKNmlOR1hJbEJUd2NxTTEwNTY2OVZJTlcrNmNLaDArWHJENU9kTUF2ZklOaWljMk9TaDJ0NHF1UFZ5Q2xZRm04VgpPVElQcWc4alJ4NU9ZQVR5UTZaRFJUZ0owVXp2WldaQXFsc0Jpb1BIc1gwbmlRWCtqRldVS2ZERHRwalVFaFNsCmg0c3VzWHFyd2xtNVpBMENFbnBnSVJKOVk5SzE1OFpuWUoxWkdUdFRONE83YlE5UE5UNG1yNEVEM2kzanZTT1cKYlplY2dkRTN6TVdyZ2dKYTQrSXFNQm9yZkNLR2ZWZzlNWk9kWXdJREFRQUJBb0lCQUFRTU03c3prcjVjNzdiRApENjJ2aHpab0tsS2dGN0Y4SG11eGNGN29MdTJDRTRoS0xId29pOUd5MjFOMGo0R1M0VDFSYVQ5c2JLeU5CUzJ3CjdYUWYxNk5MSFhsZTRlME1IdXkvSVNuM2hNdXVCUTNIeHJxaFA4bzFKM0dicDMyK1lPKzh5L25vZ0hGR3cvRWUKUHBLUCtTcW1wUVUwZ3JGTGF5VTQ1a0ozSHZUbUtFUy9nekpJV044RGtXN25RUDNxTTVDdmRqOGNTNENtR1hGVwp4K2FQQmkxc3h3eTdyS094OUVEMWRjUm1FczFMZU41RC9NWVpPOTFEM0U2MUo4a3Joa2RBV3BoTGg5L29XYk1jCnFqbjN4UGxYVWNuV0hmYzAzV2JucG8yNnRXclBmRkdUaTJ4YjhWVnRGankwNnh3QjdVVEs5cjh3eHpJREpVVzYKa0lldzV4MENnWUVBN2FQc3RXc0s5NU0wWGozTG9keGVzTlhjMGhXN1JyTVdaWHhFZDkrbUVDdkVCTnZucWpyMQp6dmhQVWl5aW9lWlFsZmQ1TG9uMGhnQkY5QnZ1OGFtWVlYYUdidUhzM3ZCQ2VvOGdWR2VpMjA1cEQ5OERCMEwzCmNDUmh6TitLS0RjYjRROGJPM08raEtyMng4NlpoSS9WWlpjRFdhVTg5Nk1TbFRscUE3MDUzRmNDZ1lFQTdnb1EKOEtSWTllU21BTUEvTHpKMy9GeWRhL0lRYU8xM0JwQ3h4NmMzdDg0U2dWMnhXRlc0Vnd3SkZwL1UzQnhhSHRBYgo3NnNxK25qQk91TXpIL0V4ZDJUb1duTjR2NFIzNWluRGlVdUJSamZ3bjI4Z2QxSWMzQVhlRU0wK0tEUUxzVFVMCnFTYU5JeEFGRFRLMFBjZHBrVDNreHVuYjhvaDlZZjNxSGhyTlg5VUNnWUVBMXd2aVp3R28rUVZDL0kxYk91d2EKM0ZlTDdxa3Z3ZmpLS2FoY3BVWEVGeG9qMW1uUnFLQ1dWR2NzRUtiSHZVNllXajJLY2V6eFZGbm04OUpiVm1Fcwp2Zlh1RFdWeFh3VjRnMFFGODV1ZEttdzRjdDVTOVQxS2dUYkxNZ1NRRjNoWFNFRE5XZTJSMktpRmphYU9FZ0cvCkVLR3BySFAxU2Z0T0U2L1RHZk1nNngwQ2dZQjY0UGxqc0FNNFZDTVppaVJUMGVLOGhIYkRMWDhwRzBSeFFDcDEKM1MxWEZlclpteXNjWll1MmE4RVpTOExQS1ZlZ1JsL1ZkZS9Hd3FWRko5blJhR25YcjJCK3FOTXhVa211cCtxSApxbEYrbFF3QzBaUFo1S3AvTGd3M2NpdmZCeGJ1RUdzSGs1NFI5b2dWQ3hLZVBaMlNXM2dJOHRvV3RqeTdaQjhDCkVXWHBUUUtCZ1FEbVZSNk1LcXU5c1JFNWV1S0tra1hTcHNvMktNcHNRY1loZjdIZ3VMVldDTHQvWVoya056M1cKVVozVGJpeFkvQnFhRXg3WnExMDFYallCVW5EbDdvMHRvVlE1NmVmMEVOOERsNGdKeG9aLzgyQ0t0ejBrMGRrRgpyT1JxY2FiVmJSY0RYOG1YTkE2MEVZbXltQkd5S2hLVWxTa1gxVFVQelc3aWR1cjE3TTlVVGc9PQotLS0tLUVORCBSU0EgUFJJVkFURSBLRVktLS0tLQo=
  generated.b9faa1fa5e44: MDljZjE3MjQtZjU1OS00NWEyLTk2ZjEtMzMzYjRlMDhmMjll
  generated.cb8151ed390c: RlZ4QnZQdHo=
  generated.ec5a4366869d: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSUFXNGUrWm5JbDRHVzhoaWpDajFIbXZ4RHl6aVhvU0IwS0FhejYwZmd4Z0wKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
  revision.json.gz: H4sIAAAAAAAA/+xYSZOjyJK+z694xlVZT6wC0uwdWCWEkISEADHUgSXYBMG+SG3538fIqpxWdVdZz5TNm+5D64QIwv3z7fPw+AUp/QwEXYu8/ucviFelJmjatITIKzJgyAtyS2GIvCJnEDSgQ16QAnRe6HUe8voLAr0CIK9IXsYpRN5ekLZrUhiLX1cDD3lFPs0/Xlor+38I0slQZEXgDOn9rQs1RRGFhyBw0SHmRoXnYkU3V4OoCBRVrAPrtEX7Wo71UOT2fHyrk1u6ZkeU5/RW5kTu6EJNR0dhvIqmrovSeHp4a3bUBM4WDQXXDOWhGRyxF+NJk8ur+FAmLbtOWsYRmhigB1EaXWhl3PG7UhSFV7Lf6pVkjjsInM5w87oQq4ILOV3iiCNYaNciOziYMmYRt6MyWhOaPTOd8+ujqAplKFbGhicvbedsuqaazE7Z7AFeoqULCYt0cEm7mPKSlqdtZhCGcsSto0+dx2MeNTFRFN7On7ABU6qecnq6YFbpfm0rOW+MQe1CDUOp1Yo1lb21WAVqgi7sRqQOocYNkbJP0wA/nBO8I+v+aN6F/CoXjHkwlGMdM9lpog4uvHLGXV854smIt+jlMTiWw9V5y6flcdPaKEx1e5HJ1kWNRLGrsouUnPOEbPvWrpsxLygXOhwqSLCKldOWvbIqRjEOvG4xZ210xp480L7OHvcGWTSkJBIpkQ3ng+U7IIhDiXhoVuPCON565EKpNb5sIkFdR2bMas4hvI6KyOkcX+LSaD+4Ax/vzY3O8FzESDynCVytjxv9KrrQPKE5z19Hmbsq6njlef2y4UZpLQjtmtMvMj9qgsYxaw67hNIo8ctRlzVOmyX9KuHA81dJ5oRGxC6QP7eE6fWPoiRGW+I2dRQ3GoeuhXO9Pis+IeoSL4wXjiMVntO5xoV6A7a3bNXHGmivJcdOEmbw1AJudwlcNevLsddEPVicKmeXQ07cR3mxyTf1zbLNFbMRfRdOQyIbI2o2+5Q+JXXgr9Z0eDlphoUepsOEVruBPJwfAwYFX1pXe2XI4mC/247TJt21BebCY0VYREmEQ6s1yqkZ/CDZNCxda9Td3/X3ahddqKZpxgezEnsLOvcs4R+skIbGiV9tScuFAyvVULClG8DbJGzirAa9veAMcXuDx5EOGonBhyWtM5RAH5Y1Kk2HlY4e1kTTLbMoAy7cspKMwUsAjL36IIIjBTL1SOq0GqYssQkWy0Jq6Zte9s2hCvn0cKhFr6lGXwqPuhz4tAvRTR0/PLZM9AWloNuwWoDQhe/kIe3F7xAK8oKkM1uhbBBhNE5+iiiK/URSHv6JXUXYJ4IgfBKgTISzYOY2cP+Woo4nxeQM6R+qdP2gKIEUOJ0bef0qqrg58oIiKZxFgoUDlZxcW0ySZkKGbYphEu+P1C7PPKpy3mOFRvEU757g/l448oJUXtuOZTODNpJMPXsHm9hsh510y5G3t5fvMfIH+8YNAF0KY+QVGUEelMVsUgOG9OvHOPKC9FXceOFM0l3Tg5mjv/K5UMIojTWv+j6lt6CbRbffweBVVbt8bg0iqPLyXgD4g/bQJmX13h0qEMyvW5CDoCub+bnwuiDZeT7I2/mvV1X/veHtBelAUeVeB96/fBLsQVh2XpeW8H0XLGEwK5LNiR+O3WNWlv9I5geKoISdl0LQfGl8aeHFH2BfZ+O+gp93v31+e3t7+/yCJGV5+/L5l575RfwPO2YzpAHggqDsf+ea31iQgLz4Z5ssZwXIK1I14FMK287Lc+Tlm8VPI0jjpJuzFpvN/IryC7DZPDAA+N7LvxHyeY7iDzD7cwi+Cei29P/P4aJPaKsGVF4DnnPC94JbGUW7tEg75BX9NvR/ELLOa2+/D9lcCm3nNd2xzNNgrvM9GECDzKH80930Mj9/1OaPXPYc4CKNm9kbfzmXvSDPpvybHVi23R8mGv7ktVlcP3PDX8Ntz/D//akWghx0P84u4slPkdeAEeT5X8RPv4L/PO+KAQRz8ofvOqI0/+Dp5Qekdvl1hvnn3Svm1Ih6GHRfnNl4MOTyKvH2fTEfD2DVz+b7GA2iVYixAe1RPjb7afDyHny3D7/879X2fRoO5JNCQPhoQJI4y0QBFmDkk8L/0WnlZ0DEAB6bdPA6oIL7ExYipCIyYqkg9LEgjIInLH/iYegnLRS4J8tIHyUDnwgAijIYSjyF9RdEAE3390T690T690T690T6/zmRqr+dMk9n7nvkqihSxSk8x6nCzxSwC59L+GcK2IXPJfwzBezC5xL+mQJ24XMJ/0wBu/C5hP+ogLly9riuaXT7uDVUQNO+6EJxhQ/JwynVXI1lWmY2RT8FMl3uelyQyETdbcYyZdd3HNujGbk+kwZ28gy29dX7nj/jowtpW4+w1X63sXNAAlTb9PelcoZEovU9rxObqamTI1NiW2LtVwS+uB4WzH0Jy3gjr8elBOaCUY+Lc11U+gWNG3nn3S8kddsSm8EoVOm8jB9bxdoz4s2ioX4kao0ShjBjgjMpFGtbtlw4Lbwjn2LtNN7pRj1MrCRiYXAqpBbbgT0lLrWrc2AxkZBW2Ja5Nckt5Kwq2SXssrR8LXBhnUFiOub2JYDWJgpQwvJhVeKrzmqOkbw2UnzyGdPs5OyOrqaRpy+GyjbMOD0UcXuxVi68KWCkJlSIrxJHe8e2s1qVpTTUzohdGU6g3dsBmlj0qdEsx56kkF0UkjBI/H6AddZgLnwMyfGS3tMSOHoehdSuhGgS8zLLDz3jFder7a39ftMSAy+AkonNNUhxlKpElhF5dEe4MBBOyWO/UFUx8Emd8Q/EYZGoDT4xKydRlqbjBKLlXRh2pZ1zI685GqUIOfiCOS51FzLq6cqCc8Fp3HL32BJL+R56S0X3DhjBV8I0rQKiY8hzbOKTJVukOY5buVpeCH7yNh3nu5BetfUCZvyh1x6bpTSFuFFacE8O5ImgUiiml54/ZdEIcSYOMSUgOBtIGrpQRX3XGpedC+uzt1cmThYNFT0GYXUziNvUQ58pE/YaEfUmafY2e3lHjY1D6ozrcqGbwlLB/EM/ei4kZLCj69swRpmqeklQXWxJnsoMK+CpVgXLXAetpPqb4bK6WhmuBuAxmTIsGHbrm4XUunCI7F60zMkeTTJGdZmh+lAtRjLoqDNrYGps+DstPusykdhnSdxbAD/haipnnneQ4vXShZK6rprNETtH3UFaLY11pMWr9/zgV+Qxz1pOI01Bc9L0ZKBAZZKNL+5splqjp0kXKsyFxBmzZdA4xb0NnGuPe4zknJndUTVBfMqXZgiW67E25S0LT94a2g3OL+q9Nl1uRV8t6o0L61xe5PoooM7RodRquYtHIkiHiJ/8Xlq3mxtFntgyNoVJBUcHP1tErDBdaXXZnXZ4RnChZNmVoat8rIuFeVppat2z7UmiQK+qt5t9rtoSV7Wq1YNrEtGbuN+ZlrDrllcHv+0fhOXCi0MYfjpdl3ztSRPt1BiK2dmVv0Axp0u0K02dWoEIlfaMmJPxdiqdJYMLavdAb2h4k13YHE514PmmfwpEmynsPbdCpWtxL/j1XU3US36+2ZhxOT4sOg37BqM19mLE//rXU7v6fiP6cuf303PW02kcD1Y4iRN4EIY4jtH005zx613d5xckSDz4PjgCgmUBzoQhFlEESuBfR8i28t4v+ILEa7qPy4ZwXuwLHzTIK/6CpO3l466za3rw9h//FQAA//+lTXZc2RoAAA==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: helm/shop/state
    deploykit.io/digest: 6f3be2197fb4cbf96dcbf330027330f1
    deploykit.io/owner: test-operator///chart-upgraded/owner/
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
    time: "2026-12-31T07:48:15Z"
  name: deploykit-chart-shop
  namespace: chart-upgraded
  resourceVersion: "1529"
  uid: 76c2ce44-6a03-499f-a41b-0eeba84bbe4c
type: deploykit.io/chart
---
apiVersion: v1
data:
  ca: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURDekNDQWZPZ0F3SUJBZ0lRVjZ2RElDNTVtR2NXUkowdXFGZ1FkREFOQmdrcWhraUc5dzBCQVFzRkFEQVAKTVEwd0N3WURWUVFERXdSemFHOXdNQ0FYRFRJMk1USXpNVEEzTkRneE1Gb1lEekl4TWpZeE1qQTNNRGMwT0RFdwpXakFQTVEwd0N3WURWUVFERXdSemFHOXdNSUlCSWpBTkJna3Foa2lHOXcwQkFRRUZBQU9DQVE4QU1JSUJDZ0tDCkFRRUEzUGUrTVltak9aMUl3amZBTDVqN01Dck44eFNsWXptcG1Jdm02VEhCNFVzdFpIdHJweFZ0SUhOZTJvMG8KM1c0WjJFTVVWRi83RnhKalQzVElQMldQYjVTd1BsZnJnM21tYUxieDF2MUlwdTVadTdtODZpTkdYSWxCVHdjcQpNMTA1NjY5VklOVys2Y0toMCtYckQ1T2RNQXZmSU5paWMyT1NoMnQ0cXVQVnlDbFlGbThWT1RJUHFnOGpSeDVPCllBVHlRNlpEUlRnSjBVenZaV1pBcWxzQmlvUEhzWDBuaVFYK2pGV1VLZkREdHBqVUVoU2xoNHN1c1hxcndsbTUKWkEwQ0VucGdJUko5WTlLMTU4Wm5ZSjFaR1R0VE40TzdiUTlQTlQ0bXI0RUQzaTNqdlNPV2JaZWNnZEUzek1XcgpnZ0phNCtJcU1Cb3JmQ0tHZlZnOU1aT2RZd0lEQVFBQm8yRXdYekFPQmdOVkhROEJBZjhFQkFNQ0FxUXdIUVlEClZSMGxCQll3RkFZSUt3WUJCUVVIQXdFR0NDc0dBUVVGQndNQ01BOEdBMVVkRXdFQi93UUZNQU1CQWY4d0hRWUQKVlIwT0JCWUVGQUNyRDFVbkJTczNWYXV6bW8zd1hFQUhxZmdyTUEwR0NTcUdTSWIzRFFFQkN3VUFBNElCQVFBcgpRcmVKa2o2dWdNZXNZb0E5eEUxVEI1K25KTGhuNnJHVVB1TURRYytScFpMbG5BRE5mbG1IbEhxa1dYVjY4SERiCnh2aEZUdzBWck5pN1JocWNiNkc3ZFVSTVRXME94T3gwcEx2NE9TenYxbkNiRUdwTkl2amdjTkxKd3hIaUxzbTEKUHAzVzNvM2R2c01ySVJydmJjaEhyOTdxTTV5Ykx1eXBMZlU1cnJyd3o4NkR1V25aeWpoQno5Q2lkVFJCNko0Vwp2OUVxbkNYRWtlMnNoZHJnanFldVgrQVRESmtuUHc3Y3JFODJ2LzdRODVDN08vcTBFeE82UTBPRzNydC9qZmplCko5RUYxblVjZVROS3ozY1A1ZWpLUDRRN0tkaTkzSGMrL21FczdrUW91ck9wZEJpT09xRGFycHdiRWRQUUZjYjcKMEhxZ3phOW9oUSs1STBKZHArZWQKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  id: MDljZjE3MjQtZjU1OS00NWEyLTk2ZjEtMzMzYjRlMDhmMjll
  key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSUFXNGUrWm5JbDRHVzhoaWpDajFIbXZ4RHl6aVhvU0IwS0FhejYwZmd4Z0wKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
  password: VGhqS1NhT1gzSEp2TEVrbA==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: helm/shop
    deploykit.io/digest: 8f714d152fbefa5ba7a8269134580f16
    deploykit.io/owner: test-operator///chart-upgraded/owner/
  creationTimestamp: "2026-12-31T07:48:13Z"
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
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:13Z"
  name: login
  namespace: chart-upgraded
  resourceVersion: "1431"
  uid: b21e6a83-7aff-42a4-833c-a8916e9bce21
type: Opaque
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: 2ac30e30d07b652f33e704198a0f87c7
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-upgraded/owner/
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
  namespace: chart-upgraded
  resourceVersion: "1174"
  uid: e0639b0c-62ac-4191-9265-37ee65bc6792
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: helm/shop
    deploykit.io/digest: b57b99ba517cfba69d2c421c5f617f74
    deploykit.io/owner: test-operator///chart-upgraded/owner/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:13Z"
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
    time: "2026-12-31T07:48:13Z"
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
    time: "2026-12-31T07:48:14Z"
  name: shop
  namespace: chart-upgraded
  resourceVersion: "1481"
  uid: a1027107-c800-4bc4-a708-9eebbc52069d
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
        nonce: FVxBvPtz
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
  - lastTransitionTime: "2026-12-31T07:48:14Z"
    lastUpdateTime: "2026-12-31T07:48:14Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:13Z"
    lastUpdateTime: "2026-12-31T07:48:14Z"
    message: ReplicaSet "shop-6668859446" has successfully progressed.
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
    deploykit.io/digest: c2f9048123ebaf7f176e493dcc2060ff
    deploykit.io/hook-run: 3a2db324384063add69ecd22f49b2dcb
    deploykit.io/owner: test-operator///chart-upgraded/owner/
    helm.sh/hook: post-install
    helm.sh/hook-weight: "2"
  creationTimestamp: "2026-12-31T07:48:13Z"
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
    time: "2026-12-31T07:48:13Z"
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
    time: "2026-12-31T07:48:15Z"
  name: announce
  namespace: chart-upgraded
  resourceVersion: "1521"
  uid: 423d85f2-b5c0-46b6-b06d-7abfe09c14a4
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 423d85f2-b5c0-46b6-b06d-7abfe09c14a4
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 423d85f2-b5c0-46b6-b06d-7abfe09c14a4
        batch.kubernetes.io/job-name: announce
        controller-uid: 423d85f2-b5c0-46b6-b06d-7abfe09c14a4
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
  completionTime: "2026-12-31T07:48:14Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:14Z"
    lastTransitionTime: "2026-12-31T07:48:14Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-12-31T07:48:15Z"
    lastTransitionTime: "2026-12-31T07:48:15Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-12-31T07:48:13Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: a8f5856f7873402ef5b251a5a60dd1a3
    deploykit.io/hook-run: be7f1553409828fda67b743fc1a04ea2
    deploykit.io/owner: test-operator///chart-upgraded/owner/
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "1"
  creationTimestamp: "2026-12-31T07:48:15Z"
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
    time: "2026-12-31T07:48:15Z"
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
    time: "2026-12-31T07:48:16Z"
  name: migrate
  namespace: chart-upgraded
  resourceVersion: "1628"
  uid: 27286b77-8265-482b-ab64-f05e3732cd5d
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 27286b77-8265-482b-ab64-f05e3732cd5d
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 27286b77-8265-482b-ab64-f05e3732cd5d
        batch.kubernetes.io/job-name: migrate
        controller-uid: 27286b77-8265-482b-ab64-f05e3732cd5d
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
  completionTime: "2026-12-31T07:48:16Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:16Z"
    lastTransitionTime: "2026-12-31T07:48:16Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-12-31T07:48:16Z"
    lastTransitionTime: "2026-12-31T07:48:16Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-12-31T07:48:15Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: be0a4d8ddb6e26dc2155db252ab4ef6e
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-upgraded/owner/
    helm.sh/hook: pre-install
    helm.sh/hook-weight: "0"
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
    time: "2026-12-31T07:48:12Z"
  name: prepare
  namespace: chart-upgraded
  resourceVersion: "1313"
  uid: 86e54cc9-05b6-4cd7-b164-8d82100ff35c
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 86e54cc9-05b6-4cd7-b164-8d82100ff35c
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 86e54cc9-05b6-4cd7-b164-8d82100ff35c
        batch.kubernetes.io/job-name: prepare
        controller-uid: 86e54cc9-05b6-4cd7-b164-8d82100ff35c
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
  completionTime: "2026-12-31T07:48:12Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:12Z"
    lastTransitionTime: "2026-12-31T07:48:12Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-12-31T07:48:12Z"
    lastTransitionTime: "2026-12-31T07:48:12Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-12-31T07:48:11Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
