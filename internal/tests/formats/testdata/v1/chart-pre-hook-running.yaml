apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"helm/shop/state","objects":[{"version":"v1","kind":"Secret","namespace":"chart-pre-hook-running","name":"deploykit-chart-shop","removal":"keep"}],"notes":{"progress":"{\"change\":\"84ea691664265dbe\",\"number\":1,\"hasSecrets\":true,\"done\":{\"pre-install\":2}}"}},{"name":"helm/shop/hooks","objects":[{"version":"v1","kind":"ServiceAccount","namespace":"chart-pre-hook-running","name":"hooks","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-pre-hook-running","name":"prepare","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-pre-hook-running","name":"migrate","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-pre-hook-running","name":"announce","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-pre-hook-running","name":"farewell","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///chart-pre-hook-running/owner/
  creationTimestamp: "2026-12-31T07:48:12Z"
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
  name: deploykit-owner-9de612d1bc97
  namespace: chart-pre-hook-running
  resourceVersion: "1426"
  uid: 72d91578-485a-4aa2-a180-42b3d401820c
---
apiVersion: v1
data:
  generated.3c531e06f890: N0RReWtpZFVhRE5wRXNoYg==
  generated.7a2101b0a7b1: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURERENDQWZTZ0F3SUJBZ0lSQUluYUV2SlNzekh6cnZMVnFGcmwrYUF3RFFZSktvWklodmNOQVFFTEJRQXcKRHpFTk1Bc0dBMVVFQXhNRWMyaHZjREFnRncweU5qRXlNekV3TnpRNE1USmFHQTh5TVRJMk1USXdOekEzTkRneApNbG93RHpFTk1Bc0dBMVVFQXhNRWMyaHZjRENDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFEZ2dFUEFEQ0NBUW9DCmdnRUJBTXRBQitKQWlCR0dJSExGMWlCeGw2ZFIvaXlKbGpHUy9WTDdETkg2bzVqZVlnNmh6ZVFkKzhvK1RPai8KWllTTisxZDlvVGNtbjVzOU9jL0pVSC9ubGFGak1pLzJCUm9nbDBzMUNndkVVZ1hCSFVPaUw3akxLblpKVVVxawo5VDVCWk9ZWEZGeGRtQ3NHaWJFaktGaFlDMjJOcUt2SUhveXJXbnNLMGkrbWt4NFJ5U29Dc0xKM2toT0w0R0ZBClVzZyt2QWZqUVMrZXlJVXFqWjZ5cmVmVkl3RC9vOFUzdzRzcmVNTWJkb1VWOTlSaGduWlVyUW9Xak5FdGJZN2MKSUxLK3dsa3ZFcjBuYy9CTEFpYnM0SEkxcmZZUXZFcElxbzd5aFFlV3h4MVp0SVh3Y2kvNU1DVEhLVmFIUlVWUwpobW1TL05NeFFCdTVnaGZ2ZWloU014bm9Na3NDQXdFQUFhTmhNRjh3RGdZRFZSMFBBUUgvQkFRREFnS2tNQjBHCkExVWRKUVFXTUJRR0NDc0dBUVVGQndNQkJnZ3JCZ0VGQlFjREFqQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlN3SFRMZGJ4NGhEU01uM2ZPZUErSmk5YkxWNERBTkJna3Foa2lHOXcwQkFRc0ZBQU9DQVFFQQpjVHlPdXhRSWlMcUxkY2Qzb1g2RVBSa1JCeUk2NitWbSsrZnpOblhQcVRVVkRlZE11V3VEbE5OK2o3czJJa0RyCjYyVWp4NEJmaE1zcnZzaWFHUm1XWnBxMVlhNnhDNHMzdEhCeFp2c0w2cmtMdGFEOS85UFZTQ0xSS0RUdXY2ZWYKT09nUDR2Z2xjNHRDSDV0ZlB4TmRxeHJNOFRKcVlYUTE4b0hHeWc1cDFWSkhVZHY0MTlkVmpYQzdRMGdrbEUyMApNQkY5WnpDY0Z3a0d4Y0VuR01kaENiaUNoZWVVc0l5ais0NVAzKzVnSDJlS1BjdTJhbk84R1ZkaGxqSlNyT0lFClNGQms2eUl0WFZwOGZJZEhaVFdTNjNIV3FOWlQvUVhoMFNyV3VCMlVYc0NTZStYODgwSkxUU1lIc0h3UVJiSlUKb1lCQ0xMUVcwbWVRZjhUMjFuMnJ1Zz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  generated.b1aa902e0990: LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQpNSUlFb3dJQkFBS0NBUUVBeTBBSDRrQ0lFWVlnY3NYV0lIR1hwMUgrTEltV01aTDlVdnNNMGZxam1ONWlEcUhOCjVCMzd5ajVNNlA5bGhJMzdWMzJoTnlhZm16MDV6OGxRZitlVm9XTXlML1lGR2lDWFN6VUtDOFJTQmNFZFE2SXYKdU1zcWRrbFJTcVQxUGtGazVoY1VYRjJZS3dhSnNTTW9XRmdMYlkyb3E4Z2VqS3RhZXdyU0w2YVRIaEhKS2dLdwpzbmVTRTR2Z1lVQlN5RDY4QitOQkw1N0loU3FObnJLdDU5VWpBUCtqeFRmRGl5dDR3eHQyaFJYMzFHR0NkbFN0CkNoYU0wUzF0anR3Z3NyN0NXUzhTdlNkejhFc0NKdXpnY2pXdDloQzhTa2lxanZLRkI1YkhIVm0waGZCeUwva3cKSk1jcFZvZEZSVktHYVpMODB6RkFHN21DRis5NktGSXpHZWd5U3dJREFRQUJBb0lCQUFFUkNpZkdCNTc4TjNvVAo1SXVZanNmUjhLU2JYNDhMRTExL0RmSlZzVDIvc2VNSXNoS2VTTml3ZmpuNXF6SVBtVmVwWlROUEtwaDRIaGg5CmlzbFNoVWthS3l6VGxxZS9QWHJTS2U1c3AyY1c5UTlmMm9YL0FRSTBySGt1T3B0ek9zNllKVEF3VFZLZVp6ZzgKdWQwTUUzUUVWS05IVVNJcTF4QmIwbjQwdmhzQkhRcC8yaFVsSE9xaXFVSUdwQ1NOcjc2cjlpdmIyQXloKzVhMwpETmZDdVhkbTJzbmg1Ni93THhLeThxTDU1OEtVaTJNNXRkUXZCVU9iVXBIOVNPRTRRUnpwMkswdzZaNWVnN1hVCis1Zk5nNmM3S0NOcGVMUWlab2xRMGMxbjFNQi81cDF6R3p0SnhDYkV3bjRjOExGL0RiNXhFUFV2aVVkS0NPZDUKMFdQUzNlVUNnWUVBME1JTjgweWR2RTIwemM3VjU1eUVGek00eWxkSFJqT1FYVkd0UEtDOUVIMzUyTEdsN1JNeApSV1hueDFENFFvL1hxN1BmNlFTMnpzZkx0bUdKZEFCNldUcDBTaWJKeXBvbldhTnVaQzBaQ0xLTG5HK3FFeWMxCmZMUmViK0Z4OUpDTFRXWnZiMWk2R1VLQWJ1WlRObU5wZ2xmV3BkZ3FFUXlVbkpjb2VDcmh0MjBDZ1lFQStUN2oKUVM4bEEzM2swNTFkKzZ2VjRhVWxyamNMOTVPMGFINGR4V3lHY2RaT2VqUDFQb0tNd1BDV3N5bEtqY1ZXdFBxRAorTENBZ2JPazA2R2NQdVZrWit0K1pNaTlGYWZQK3N6SVg1ZHNzeWZRM0F6Qm1nNUxDcmJlU3RwY09ieVZmQjJuCmhJbjN1ak1pOFlNR3B3YlZNcC9jSWJ2aE12b0hTQVVwelhPalpaY0NnWUJ3eVdkZ0cvVGMxOTdua3VoZXltRlQKWjRrM1NSQnBEVkxpR0U3UWdzZWpNV3piZHA5L0J1K0gzeGJxeVFSWWNmN0Q5ZHJ6dW1oS01BZ1A4WUtoK2VBZwpkVVIvQzVYYXNJNnlEMnFGRlJpQmFuV2pmM0VVQ0FzTjVTVmdyUjAwVlNQdUhYbjNYcWl0SFJEbTJlbjdhSnFJCm9ZeUc3ZE5NZ3MrSUN1TUNpYWlKd1FLQmdRQ2J3TnJPanlGNEx5SGh3NE5KbERZUnpkdmdKSElNQW5kSW5SY0oKbWluaDFXUXhKV3JwNXpjQ0V0WjVteUlGdWYzWEZuMkYyUFpWRnVlM2dGUmRVWWdQRUxCcFZyQWlhajJqb25qTQprNW5QMHQvSHd3and0bUhhampBWFlxRWpTMSsyc2VsTy85Q1l3UC9qSUZmMTVHVXlQNGVXWlF2emlSOG51R0pKCkN5eGVmUUtCZ0ZUR25BME96Qng3bS8vU2gzT29SaGV4WC9iSXFZdTlJMGd1dkpwL2wrTkNCWnRwcHp0cGZZZU8KWXg0MHdFU0I5UngxcDM3MjhKZ29lajVvbXVyS1M5NVFWdWRPVkdTSXEyb1dFYUxUdERTZkwyZzNXNzdKN1o3bQp1VEdadnZiUnFYRUZERjI2S0xMY3o3ZWVKUVRsZHJmanlZR05OSnAxQWduRXVOSCtFemN1Ci0tLS0tRU5EIFJTQSBQUklWQVRFIEtFWS0tLS0tCg==
  generated.b9faa1fa5e44: NTQ1M2U1MTgtZWE4OC00YTJkLWE4MWEtNmQ4ZDlkMzA2Mzli
  generated.cb8151ed390c: dm1sVXVXcUI=
  generated.ec5a4366869d: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSUMrU1JrV1U0eGZ5ZzlublBId29FeWFJN203dGZZK244NWRMYXl0YVc1NXUKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
  revision.json.gz: H4sIAAAAAAAA/+xYSZOjSJa+z69o05XIFiCQUJj1gX1HYtUy5IHF2QQOYhUqi/8+RmTmVGRVpvVM2fR0HUonBO7vfW/he/7xy6oOCxD13er1P39ZBU3ugbbLa7h6XY3Y6mV1y2G8el3ZIGpBv3pZVaAP4qAPVq+/rGBQgdXrqqzTHK7eXlZd3+Yw5b4+jYLV6+rT8mN4UTb+xvKWIwsySzv8+10f6rLMcRzL0omd0pPM0Kls0TIM+FGxu6f0bEfNuwttiQT0xJkXRa2vcjZGBm3yGmPSkw+5J2/odCfSmMvTD52P8GyMODoVJnQ2Cn7Wn/xkPE1Cd5RApKlZd2Rcd+TJeNIbg0sfPtTLevqxFZalbfm3fhnGpLk05Y/08tysWR+mKc/Qek8ziELnjCjKkiZgOfMot7G1zmelLER77Wk7zpC2NVmAS7rNnsCMEapGnEOx9uH1YhsIFu9rJ6og2e0P0VpxpTUsA6HQ8zXOWHVaoh3GpiPvpmdGcg+5tis0FV4V173ffLh3SOZ6uJwF4RFXbCfmIV+oQnZhcdy4q6Ms1XN7gp2K5kh1exDWbNdspymbW3bQCFGgfeh2KTLSSWHaCJhl915ct3MLEk+euHVNuZuJ6Fqg62Fcu95+b2UpvLqtWZ8Kg+/Dyy7yoaypyFTeRr5FYbRmNDoPO0KSsTa5mCPfyPd6N2cmOD0e2LWXz1OUr0mddSTVCyTL9WwfZlVlrw39YTIDmWbJCPLM1h+w1m8dS088TQdGpgvUxKUXzrPQI21Ka4Y2OTpVbzqDij6kMTdWTPOkM6bIsp1Im67ATDrDpGnLpLzAmBFHF/SRSQ1PsnSGTiiecWhusfSrBS41TwxjT5KjxeGDyDhbh5vkAGhEyfeh5hEcbTDp7Z7dcnE/oQxtdgJNH1ja5GkfRs58GB6mnGt3LY7iTX3e8kfrZjGzvN0iXoUgydOA5+PdcT0OxPpwGrjSMJBi1+HyjWt9uMXd4kEwSaZ37djlgWhVp2tzxy7B9sES3aaXmMd17LRte9P6gNuv90fPZjVL5Zxh3ILEh4dDeiTGtIyInpXIPjk+jPj+aHXKUe6Xs4lRtSTOKdlgniK58Uhg+9grzuzORNNbyeOoD3VG2F+fbCRMN/ER8VDU44wNczYDwO3kuUAI8rhByFTCgXqMBjyAB0r04qwsFLs9yLwPbYG5bWe5P3sNlcixdHVO9nYjne7G1Vmb5wy129PA4O65Y22AnCkKVTTHvkidNJlWqLg+rC8Mq2nmCa2AmVAOjkG8HdJ//MOH7wTCG9wPSGX1ssoXxiIJcgNIjPoEAor6RAR4/CmgsODTNqbifbxBt5t9uPAbmL+nqaMle7TD/03lL99oiiVY2qQnxrxwKu5NDCvzMovY1u3kEo9kTvcQHqWp5udA3lW7PrkgkCJjLZj74ESSwwe4vze+elk1QddNdbuA3nHmfMtjN+CMhu+ycPX29vIjVv7GwGkLQJ/DdPW6ykBZ1quXVQvG/OvSZeXQpG0QLzSdBGUHFpr+SulsDZM81YPmx6zegX6x3P0AQtA03frjdOBAU9ZzBeBPJkSX1c37gGhAtNzuQAmivm6X6yroo0wLQlB2y9+gaf57w9vLqgdVUwY9eF/5wXAAYd0HfV7D912whtHiaKxKdzjdmcVZ+TOb31BENeyDHIL2y+zLqyD9BvZ1Ce4r+GX32+e3t7e3zy+rrK5vX5Z/GZtfzP90aLZjHgE6iurhd6n5TQQZKKu/d9l6cbB6XTUt+JTDrg/KcvXy3cNPE8jTrF+aFlvC/IryC7AlPDAC+D7OvzPyeaniTzCHSwm+K6hSh//ncNEPaJsWNEELPvZEGES3Okm0vMr71Sv6fen/Scn6oLv9vmTLu9D1Qdsf6zKPltfcACNoV0sp/+1pelmuv72cP0vZxwJXedou2fjTpexl9TGUf3EC667/p42Gf8jaYm5YuOHPkbaP8P/1rRaDEvQ/767NhzwlQQsmUJZ/kjz9Cv7zsisFECzNH7/7SPLyG0+vv0Hq1l9lzN/noFpaIxlg1H9JZhvAmC6bLDCGajkdwGZYwg+xHUi2MbaPdgEZYkuexqAcwA/H8Mv/3u0w5PFIfHAINiEaEQS+p5IIizDig8P/0WHlj4BIATy2+Rj0QAXzByybmEyIZE9GcYhFcRJ9wPJvPAv9wQhZ+kNkRIgSUbiJAIpSGLr5UNZfVixo+79E6V+i9C9R+pco/f8WpepvhaZl0z8iWFnm64V2aPW9dDNKS8SNlfnLJY2680mWxHODSYgmVyf9qu3dsdPR5F5UBplzd8nwIclsdnNB6tvjvszkzc7b4JkxB0n1RMknVZoJArz6pM/a+iKIOXu2n67KUpbNRHxsbuXRh4Pe3eNbadl3BzvehBuZRe5ZwC/qFCidrdcnIdXCC17fqRQUah+AqbW1beBImaSoqTr5sIPA5okxvbiMPXNbikEMRiN3cmbfDdiqPbl3C/qIFA8n4fK5J6ZHj2fWeYOJIhuXdu9DNgt01Mb6op/Srt2xJ5uyRzt+UnzHKsMzjYpTv89Yyr7l92JUBYYMJcmr0CxhZm19m3yo6FHj1bFgeaoYXDUKfQq0uKtYAdlvVUF+iiCd7UnmaJNm6HrJOG+xeSIy5I4yNrXjQ1IeLkWXWJRqh2eC0ngMW3OJ4nUOvu6ALneZCmwjn5ICkvenfKw80Fwd46g2GSFl2d6HeVfamXsL1PnplHewPp5bWwVk1+DRaW/uE7w+r2lTRlvpNhya/nnothfFoSfHU8H1mVI+HGJU5zcm76mG5NryHXswIQoJdMw6RjKbNZ65pXS453dXFhvWNtrdtt3nY4jTc4aQwcaHnJGwwzmu8A5m5HY9aQ91pu4aSVKqm+M62cfmyLiH0G2kvX3gCdN6NriKTtsrCdLd2fUhQiZGuo12Kms0QDPza12aaIRBTGfWZIM9xWevPNiQnyARUZqw5kLywR/dMXdjlT3EpA/R09HeAJdNLzyN6rJBoXM88jj6jHYeSc688NSJuYwlqziYZ0/sjyq756UNiWtiubP0hw+t0xk+MI4w6/X5vjsmW9PGn12i9ZWoxDSzPTkNauehMjc1PAXGcGXRK6upGhSROz9HmA8TzQIhIjz2Cqs5p+sYYvlWdFU6HK6OURlNWianJk7vvDm7UIlqwLZZj6PvmBFnV/jQtKmS3mxuKInFyHb0iMAt2yLS9uQBDSQifpxmMYqvB1AcsWOt6tORPXVzqRaRd+qPd86HiMbSaXi4oVsxOg7e7Yr0yFXP90KQHJHuKZ/JuOvmxNzQT6ZKSY1tQ2D3TXQIZy9hcOjDTIabodBz6qKLzRR6erOO5HDM9LGWbNptnudDcb1GbHphpvkUp+LaibD9Dt6GDMyV4PjwStw2tsU0nKflIr8z0w4U+ukZxs1+zQyItHmE99m0LlGy4/Zx+xyqTNXp9Ehd1AwBdOrD2LXWLHkOOnk7c/hdEKycCeCpSDa8y9KdQdpe2loo6tnHQTrDzfme95LFVTiAu0C5ywuJzuIuNvS0Q2R20Nk8yJXJVJnUZMPJaA/FLBDaLGUTYSgld7Ge8ZgqkqzTMJahFSk+rHKYYSfzoZzahnxGLN9fyWqWhSHZnAWIC/jx6gkD2KSCFbuX9MhrTOO1dB4UeFHDQvfhjYRHtF9L01RMfSUFRUGfL3e+sDEE70B5WO/Zy3RcF7KQYKTozkcCnK7m+MwtCg6ioviQnR8gWVALjghp9PBkHrtqvbazzaG2MvA4r0P5fhn2MpoOo9KsS8RgmWvfNM++SS7g4MPLg0An3mb21gNrNjucUtIaFGRdDa1q70nTG+KDJ9ryHa9PfKA5PWcnGp5uTrudsrvuKh8Ojngdx9C6n3mBE/CtqmnRcweAYjpl3CbFfBENQ2kwOoX8YEgI/4w+HsJ/PIS+fPP7wzrrw2kcj7Y4gW/wKI5xHNvtPuiMX7/VfX5ZRVkA34UjRYBgu8e2WwLfknEIvkrIrgneP/BFWdD2nxZ9+K5l2wHCHKbLoqEKQbt6xd7+478CAAD//6v4JEnTGgAA
kind: Secret
metadata:
  annotations:
    deploykit.io/component: helm/shop/state
    deploykit.io/digest: 26282bb33e0ac692c151e0993c776f70
    deploykit.io/owner: test-operator///chart-pre-hook-running/owner/
  creationTimestamp: "2026-12-31T07:48:12Z"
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
    time: "2026-12-31T07:48:12Z"
  name: deploykit-chart-shop
  namespace: chart-pre-hook-running
  resourceVersion: "1307"
  uid: edfa7fc4-4395-4663-9242-55332d640583
type: deploykit.io/chart
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: 09c9a6a0074f16050975c0470f6fb886
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-pre-hook-running/owner/
    helm.sh/hook: pre-install
    helm.sh/hook-weight: "-1"
  creationTimestamp: "2026-12-31T07:48:12Z"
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
    time: "2026-12-31T07:48:12Z"
  name: hooks
  namespace: chart-pre-hook-running
  resourceVersion: "1329"
  uid: 806af29c-c72f-451f-8bfa-7e915af917d5
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: 3ff01fff2dfd7d149870c5e15a5bd973
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-pre-hook-running/owner/
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "1"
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
        f:active: {}
        f:ready: {}
        f:startTime: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:13Z"
  name: migrate
  namespace: chart-pre-hook-running
  resourceVersion: "1456"
  uid: 767b5281-b0cb-41f8-a840-4e20ad9c2aa8
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 767b5281-b0cb-41f8-a840-4e20ad9c2aa8
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 767b5281-b0cb-41f8-a840-4e20ad9c2aa8
        batch.kubernetes.io/job-name: migrate
        controller-uid: 767b5281-b0cb-41f8-a840-4e20ad9c2aa8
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
  active: 1
  ready: 0
  startTime: "2026-12-31T07:48:13Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: 5e0bb14f8eae63d052002586e175c2b8
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-pre-hook-running/owner/
    helm.sh/hook: pre-install
    helm.sh/hook-weight: "0"
  creationTimestamp: "2026-12-31T07:48:12Z"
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
    time: "2026-12-31T07:48:12Z"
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
    time: "2026-12-31T07:48:13Z"
  name: prepare
  namespace: chart-pre-hook-running
  resourceVersion: "1416"
  uid: eae64ba9-3bb7-467a-a76a-da51bcbbd15b
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: eae64ba9-3bb7-467a-a76a-da51bcbbd15b
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: eae64ba9-3bb7-467a-a76a-da51bcbbd15b
        batch.kubernetes.io/job-name: prepare
        controller-uid: eae64ba9-3bb7-467a-a76a-da51bcbbd15b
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
  completionTime: "2026-12-31T07:48:13Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:13Z"
    lastTransitionTime: "2026-12-31T07:48:13Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-12-31T07:48:13Z"
    lastTransitionTime: "2026-12-31T07:48:13Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-12-31T07:48:12Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
