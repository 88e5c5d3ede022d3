apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"helm/shop/state","objects":[{"version":"v1","kind":"Secret","namespace":"chart-post-hook-running","name":"deploykit-chart-shop","removal":"keep"}],"notes":{"progress":"{\"change\":\"84ea691664265dbe\",\"number\":1,\"hasSecrets\":true,\"done\":{\"pre-install\":-1}}"}},{"name":"helm/shop/hooks","objects":[{"version":"v1","kind":"ServiceAccount","namespace":"chart-post-hook-running","name":"hooks","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-post-hook-running","name":"prepare","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-post-hook-running","name":"migrate","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-post-hook-running","name":"announce","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-post-hook-running","name":"farewell","removal":"delete"}]},{"name":"helm/shop","objects":[{"version":"v1","kind":"Secret","namespace":"chart-post-hook-running","name":"login","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"chart-post-hook-running","name":"settings","removal":"delete"},{"group":"apps","version":"v1","kind":"Deployment","namespace":"chart-post-hook-running","name":"shop","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///chart-post-hook-running/owner/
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
    time: "2026-12-31T07:48:15Z"
  name: deploykit-owner-05380525e86c
  namespace: chart-post-hook-running
  resourceVersion: "1584"
  uid: 12c003f1-a682-42d9-ae40-7974ff240ea0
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
    deploykit.io/digest: 6da51e4ff02a0112223eb5a9040ef90d
    deploykit.io/owner: test-operator///chart-post-hook-running/owner/
  creationTimestamp: "2026-12-31T07:48:15Z"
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
    time: "2026-12-31T07:48:15Z"
  name: settings
  namespace: chart-post-hook-running
  resourceVersion: "1588"
  uid: 5bc9633f-65f0-428a-b47c-f67e6e140d40
---
apiVersion: v1
data:
  generated.3c531e06f890: Zll2SXg1UVlwelZic0RCUg==
  generated.7a2101b0a7b1: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURERENDQWZTZ0F3SUJBZ0lSQUxoa3JoTVdJQlBiYmI1RnV5UXpVWWd3RFFZSktvWklodmNOQVFFTEJRQXcKRHpFTk1Bc0dBMVVFQXhNRWMyaHZjREFnRncweU5qRXlNekV3TnpRNE1USmFHQTh5TVRJMk1USXdOekEzTkRneApNbG93RHpFTk1Bc0dBMVVFQXhNRWMyaHZjRENDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFEZ2dFUEFEQ0NBUW9DCmdnRUJBS2lhaTViS1h5MlY0bjdpWlc1UGRWcFpDWGY0NDJRN3ozRG5KSExROHpTcTl3aGZyTFJYV3M3VWd2algKU3AvUDdFRlllSnQ4M0NsZXk3Rmh5a2Vya21QMHhOaDRkKzhrMW5rN0ZDWlZIdDlwNVcrVDU3NlBZY2sramVKSAppZDBLWUlVWkFDZWtUZ0YxOGNMZHhhbXBxQW5lTG5hR283b0lQZnI3bDZHemF1elBkTm5maDRPcUhNNU90WXpBCk5CT3VDTGZaSlZDZHRPaS9meG41OTNibXdpK1I0Y21ub0ozRkpycVZ1eEIzTmRJbURiNDhRL0NaT2RGNGo5RUkKQnpDZTR0ZStQUzRmazYyMFZ3bTlYWU9CY0Jodmc4dVhCeFgwTllvQW1DclZlbVA4M3d2ZTZKbFpqd1VFVE1FOAo4MzZRc2pOT2ZiNnd6MitKK3k1cU1LOHV3d0VDQXdFQUFhTmhNRjh3RGdZRFZSMFBBUUgvQkFRREFnS2tNQjBHCkExVWRKUVFXTUJRR0NDc0dBUVVGQndNQkJnZ3JCZ0VGQlFjREFqQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlFBL2E5VkJmbmhYc2Z2NEtoQWJRdGVPQWFiNXpBTkJna3Foa2lHOXcwQkFRc0ZBQU9DQVFFQQpDampnTXArSkdEWk9PY3NYTEhVZTY0MTNIeTJtdlVlL1VjbUwreTgxWTVueFoyTnYzWGJlM1lRb013bTdoL2NPCjdCNSszV0E5aG4vZk1Qa3JVU1dFRTl6d3dGMXZqVXVLYXltbXBRRFZheXVFbHAvOUdDcVNDUm5xdk1ONmxsdG8KQU9Cb2owS0VJZnRiSnlWUUFIZE9HNXpVbUM1eitET0R0L3o4Qmtzbm52cUljdDFJZ21TTkFTZDFzaWpSMHcrcgoxaHZkZTM1MDFjeDNtb21TNFhLTzlrQkxlZHJqK1NEWCtjaE5BazhRb1lvOWFRcmxYY1BVa0o4Tk4vb3c0eGcyClRqRlJPRU9qdksrWHhTN2k5WFF0Y2VRRjUzc01QTTJXSnJFTFhVbC9WQ2lBdEcvdXY0b0RPKytWQ21FMUtIWjAKN3doTWwwa2R5RDVWV2lLZ2dkNXgvdz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  generated.b1aa902e0990: LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQpNSUlFb2dJQkFBS0NBUUVBcUpxTGxzcGZMWlhpZnVKbGJrOTFXbGtKZC9qalpEdlBjT2NrY3REek5LcjNDRitzCnRGZGF6dFNDK05kS244L3NRVmg0bTN6Y0tWN0xzV0hLUjZ1U1kvVEUySGgzN3lUV2VUc1VKbFVlMzJubGI1UG4Kdm85aHlUNk40a2VKM1FwZ2hSa0FKNlJPQVhYeHd0M0ZxYW1vQ2Q0dWRvYWp1Z2c5K3Z1WG9iTnE3TTkwMmQrSApnNm9jems2MWpNQTBFNjRJdDlrbFVKMjA2TDkvR2ZuM2R1YkNMNUhoeWFlZ25jVW11cFc3RUhjMTBpWU52anhECjhKazUwWGlQMFFnSE1KN2kxNzQ5TGgrVHJiUlhDYjFkZzRGd0dHK0R5NWNIRmZRMWlnQ1lLdFY2WS96ZkM5N28KbVZtUEJRUk13VHp6ZnBDeU0wNTl2ckRQYjRuN0xtb3dyeTdEQVFJREFRQUJBb0lCQUJDcXVsck5KWXg5a1JiRwo3WXp5aU9ER0JYUVpJKzFnSmpqOGVITnJLV2VPOFAyZ2E1T21RUUZLSzZwS3FnTlRUQUVIckdCK2Zzc09KbWVpCkNadDlIK3NHb3NEZFk4bTlvLy8yOFo1NmNxTldOZ3FLSGZJTi9YWWwyMk8vZTZiZ3BEcjBCanBrK1JzVzNDL04KdVlEMGx2cG12c1FUdWpLbEp1OWRHSmV4QTBSbWNteWlMZnBnQ21QdW8rZGRsS0dDdWRqSERJbEwvRXBDdW1mRwpUTmxRNGZrNG42Wng5V1YxUWE5VVFRd0s0SE1WZi9mM1hHR2RhWTdjQkdxWjZYSnUxZzFtb1daN0ZuZk5ZbkRFCmJabWduOXd0SmdkY0phcWU3cnVMV2xHOXBSbmFIOUdETGlhQnFDU2F2d2hxN3ZXUVYvWnUyWGlHYTcvVFRWTlEKZ3lVZlhMa0NnWUVBd0JnT0QwR2FFcld4bzNmc0dFWUJ3WHR4cDJpdGxKdGRoVDhLZFZDQkE2VHRDQy8vRzBONgp2NXRieW9ZeDF6TGl4UDlveDE0WU5tL0hiWll2dkI2RHhHWS95Z1JKV0lYL3FnU25wbWM2TEpXQ2VqbENYRnNvCllLUGQ2WmU2UGdxL3dQYWYxRTM5RW44eExzUzhPd2t3TUNLM09aN0JDWm8zRjhNNTc3N0JGNlVDZ1lFQTRMSG8Kd25jMXhCMlhYZjEwc3ZJbXVOeXp5Sk9JUzlhamNrSWZLTFBWV0Fqa1BOY1pyZVlSN2dZZDQzMEVQNm5WemcwNwpNMW55S0pNVlJqNVBMRlY4OVoxWlJoZUFrRnErNFllYjd5NDFudUR6eVZIQmVLYzJZL2NRZlpKcWthbUxjeXlBClVBaSsvZ0VPdllYaEVGSW9LSDRPUlRKVjFIdlczUkpuYXl6OFB5MENnWUFDL3QwSlE5NmhPQkFqR25XbUUwRm4Kd1FNT3QwVXRzaGFOUTJSb1crOEhIWVZNd1dMYkMveFlESllyM0ZmZW9UNkVEKytVWEZWSVZBbnFIWk4wL1l6VQpmVHUxYk1ld0I3YnE4ZE9qZHF5amtWbE5pcU1NU2FlaGlpeWx2ZVg3bmJOTDBRekJCTTVUZ1lSRTFIQ1RBeHVyClJIOVMrTFRONzRlNGFTVDRKaU5ndVFLQmdGNmdqalhYbm4wSk9VWU1CNm1VOFZuSkdLM1A5QVo4VGpsQVAzOFUKdlRSbUNqalZIYXR1eVA1RTlURm81UEVxeFRBUndtek41SDNSODVPeGlnWlJ1bDUxOWJMZkV2VzRRY3NaSVVLSgpZMnVWc1JXSHFNTDNLS0RRMjlFR2FIc1B1L3ExTXhTQm1tMitaRWJNcXd3RWpZVUFFV0p5NEZLc0ZNRGxqMGhECm1iZkJBb0dBWld5cG9xaUJkZ0pGbmRCUXZhZ1hNUzJSUzZDZGc1OEgrTVJ4SXptTUFvYnlNdUtRNXJkUU03MlUKbnVLWUhYTzNXTXRRMGJaQ2FhMmNhTmxRM2FENGVIOUVobURaeDFWWndndmlURWxncDVISDVmQlFXWDdubmRKbQpmY3FTY3hZYlVraEZoU3RoZHZZQ0hEK3JmZi9FWURySFRRV2Y5ZXlxd1pvZFJ0RXEzT289Ci0tLS0tRU5EIFJTQSBQUklWQVRFIEtFWS0tLS0tCg==
  generated.b9faa1fa5e44: NzdmZjI0MzgtYmE1YS00MWVkLWI0NTMtODMyYjAyNTllNzNl
  generated.cb8151ed390c: R3FIQ3VYRXQ=
  generated.ec5a4366869d: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSU9BVUhTbE40Vm9Fb2xod0lOL0lleEx6TkMzcDZCRktrUWliaUVjVWdjNG0KLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
  revision.json.gz: H4sIAAAAAAAA/+xYSZOjSJa+z69o01WRzb6FWR+cRWIRSGhBoCEPLM4iwEGsQmXx38cUmTkVWZVpPVM2PV2H0gmB+3vfW/ief/yyqMMrjPpu8fqfvyyCJndg2+U1WrwuRmLxsihyFC9eFwcYtbBfvCwq2Adx0AeL118WKKjg4nVR1mmOFm8vi65vc5TKX59GweJ18en5E5W1Zv1NUvZHbaVJ4Ki83/WRqWmyLEsSSA4pmDQRpNoebLKizcyzJu7CMGRWw2w/Tl46ybanG/VFy8bIArayEW0w+Uh+KJYJujUgTgq4m0pEZmMkg3Q14bN1VWbzoUzWw6bNox6sAT+bR400j9pkPQBlyendR2ZZTz+2IkngoP3WryjaQE5TZQeez+1a8lGaKiIw8iBnQsOdSYdGXH45M7vYaS6Sm9A0aXMPSka6urH5x+EmTFnSbvbuueNO6Xh1fXRosB2nrDyo9zwllXDmVtlcwLaodvjdyuh4yRcEKriVdHHUXmiY8/LIcOzOi4rlFeqqj/IYNzztdAESLI7piuCjTXwPquYGENygYF1ztbZLWq5k149geOxiCyUZvb2pJrPtvQfwkSVuB2mTXHRHivttjiV3xAhUWE35ck9HFap1aqW3N2e4i5QVa5Uc0ryNSZdtvKKvgqL5SHxIkO7hcnegk4IlcWeqBNfbipGYjSk/uOLdxS2vBpXUOrDa8dQ0QlYvL9fppBxNhfcRT7F2d7W2SchOD3KpL2fmZhr8ME2KBCYFgMDKzBU/yaknO3t8B2wVE4Etg9QoTBFf+wgQp1i37bMp2mtJ6tbAPq3EyRTFNG3FVFmJdiSDK9iJqeWoe1MECa+IRyA/Lf1qQU7t87PQWCA4YoIyt0tG2shAaPdwC4KQeQBLTItbVuRrYcJFYHcrALYSsBXgI+l6Tc1mqa/ly3Ybde5GPUGWJih1JqvxBLFTVG2WM094DLpfSGuk3BBSnl2bU8VlWLT1EScyS+oMhAxhibkr2tPhrCjCY5pWxHg9DUYwV1Vjy04wD0rZYMJauh2kPbqNpsWWZV/7CGzF+oobipb0oT47NlDj7Zp5nCqJeSzlrdxjD14sOoTGmxb1hJZWBwscYqLLr3t8WrY+IrIxhhSDE9GdqurqQLvGVijEDYzb6/Igu8sos0DB27VXC4Hdlm60OxU6b1lYPdH3lPTR8brab5XtdTSW7v3A5YJr9xG0VwzVmTuTPOutsnFPJeZIOejX2DDStbxdLh2pUghDveA+4qbMLPEinmXGOedGmsbMHZv+8Q8fvROIYsk/IJXFyyJ/MhbHJQlJU/ynMGCCTzQB408hzVCfeIoMcZIRIEfBJ7/B+Xua2u01BxyVvxmK942mJFoCNphE25MN0plESVO0LTiph9KinVqpy2zSLEyD983DkqiGFVdGYedhrkSnNKKrD3B/b3zxsmiCrpvq9gk68Ubtzthe83DCThb3i7e3lx+x8jcGTlsI+xyli9dFBsuyXrwsWjjmX5c+Vw5N2gbxk6aToOzgk6a/UrpUoyRPzaD5Mat3sH9a7n4AIWiaDvs4HWTYlPVcQfSTCdFldfM+IBoYPW93sIRRX7fP6yroo2wThLDsnn+DpvnvDW8vix5WTRn08H3lB8MBQnUf9HmN3nehGkVPR+ubKg2u0j+dlT+z+Q1FVKM+yBFsv8y+vArSb2Bfn8F9Bf/c/fb57e3t7fPLIqvr4svyL2Pzi/mfDs12zCMIoqgefpea30SQwbL6e5dhTweL10XTwk856vqgLBcv3z38NME8zfpn0xLPML+i/ALsGR4cIXof598Z+fys4k8wh88SfFdQvQ7/z+HiH9A2LWyCFn7siTCIijpJNnmV94tX/PvS/5OS9UFX/L5kz3eh64O239VlHj1fcwuOsF08S/lvT9PL8/rby/mzlH0scJWn7TMbf7qUvSw+hvIvTmDd9f+00cgPWXuaG57c8OdI20f4//pWi2EJ+593F/UhT0nQwgmW5Z8kT7+C//zclUIEn80fv/tI8vIbT2PfIHXYVxnz9zmonq2RDCjqvySzDVAMyiYLrKF6ng5QMzzDDwkOJmxMCBEXMCHxzNMYlAP84Rh++d+7HYY8HukPDiEV4hFNkwKfRERE0B8c/o8OK38ERArRrs3HoIcGnD9goWImoROBieKQiOIk+oDl33gW+oMRSuBDZHSI01FIRRDHeQKnPpT1l4UE2/4vUfqXKP1LlP4lSv+/RanxW6G5P4AfEaymKXWqiQAY76W76bdN2TXJ5uLmyaCXYSEQ57LQY+x6vcjjLtpGRdTLD8toKWm17HzUr+Lg0R+kpRUbiMc628noinpEhsNturNq7Nnh4GFHhVQzipuPZ3jsTnp5ghSJypDZIR+NtZDNR9aiC6hTdpNm+wLo7H4LXPc+9dTqFlS1FNNDXAfXIU2F5Ti4dWjdOFPAyXip+ihl6+hRsMTVBLjC0lovFOVJJ3F2I2DrBFHxEEobRs3mAKYoOlVDc+YUNSLw3LPG6132Ea8XDO7mO9xOVVPncoKjhU22PLbh3pVCIk7p1bReL+WZidRVYhN5KnlG77Ae9kgkgat9VDnVTrT35nR8PJJGmk2cEcZW3oU04jZVPbUzJwNbk4ENRFBrIhCl21C2lu7dhWIfrn3EeY8538pr0bUv2pJI9euVh6rVGme45XdkGjDbyrZXhsE2xi21jkegqO1aXCZdt9UrmPtIuvSCuuzWdSfHHl8JNYaR/IVho5t1ttKboSaahbleSZJbDLJh2sgtLl6bYrnvzpSEWT4aPBkvx6YaO/s4XI1SH4R4rcM7wPdVVM35JmlSqdoN9TKOS2MtDfFVlbVygymNNFTJ2kdHq7TppKARe7kLZ4ewA+Fk25NBq6aTYAnlrtdx4HGRuL5dWFcfiJSo6vOFW6HE8pCs+Ci8VCkSpl5P40gPbpBrh825XAvNHgWqsJY3eSDepEMwTtmNG8+2g10G0s3XAYcdj45l+yidT4m7KaTUU8AkplsZXwdKe77XVNKtFU+c3P7ekHlf6n2cHXkjdiQRsMdekjBsjVusj0amD+fauxOPTX7fCfWdoD2rwtTw4o2jyMr3tYfN6V4/ay52Sw+oqSJ2o58leC0ld9XVPvKMXcxeILtLb9i0CxJCoQQF8fdNd+C3UzGZkkFtL5woXWpqxZsMx3Hiij29Y6Y3au2jCUXEXSRdNyHwbtSqwZofs77VDkJwjQotMTY75wyuxc6KLi309lzqxTSFKzsWOY8U53xkEmg2dNPZX5ndZuXwwoW47DMIitVtSXsw5GaaQIP8mB1VhEZEelhkJxf9VgTVJppn4KMTyJdYqmxHz82UlVYbKr3dH3WHUMcztddRMD/43YxLqQckrMd1W2CzrQiua3SuFHyFfDTZ5rbHT32XBZZN7uvzkldVzzGn8yaUsLsn615LrRJYH1lFXi5P7srRHIBu6sXCMe9x8lFyHIjQhJPIhTc+3l7j23wtnNLKb6Z5CGCW53M5QpdDobXB7Ycomswx9fYKoUpHcB9aH+1V4bDcHC2OhnRwONJ6bqWDbYjpik2vV9dFCNe3J88U2erEO0hfG9ROABf+eC3BjuJPPhqP+0q6Xh016Id5xyjCcVUzO+V2P4L9VD0sRqX2PLO95+llP5QMIYSbRBnPtB11F+1k6D7yyMHp9mf1Zm4ow5BtUlDWgdrtBuxGmPeDWFXk8qKE5m2alKt3AspZn+mV0a1MubzimeyjKkxEUK/B5Tw39S0X41RfoVi0xyB1zQO5P7BSnDK8ujT3d+1RmaAOZ3MwbKaNbZMjTz5Cg+Gp7pY6m72NhxcpCMgosEqbCmQaqoKSVfLlTjiXKR3zo1KmDaOqTCLaZ5dDKNYrHyXR7RDdvfBUZKvs0Gfx6EmqvGyTBFM8uVWP9jkR4HybLnW875Ubta0/jqofD6Ev3/z+sM76cBonI5akSYqM4pgkCY77oDN+/Vb3+WURZQF6F448DQNWIFiWJlkmDuFXCdk1wfsHvigL2v7Tu45+F7PtgFCO0ueqoQphu3gl3v7jvwIAAP//h1TL1dQaAAA=
kind: Secret
metadata:
  annotations:
    deploykit.io/component: helm/shop/state
    deploykit.io/digest: 317236b1cf082fbf726da958619c5400
    deploykit.io/owner: test-operator///chart-post-hook-running/owner/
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
  namespace: chart-post-hook-running
  resourceVersion: "1363"
  uid: c56a74fc-f26e-4d34-a5bf-106405f97c8c
type: deploykit.io/chart
---
apiVersion: v1
data:
  ca: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURERENDQWZTZ0F3SUJBZ0lSQUxoa3JoTVdJQlBiYmI1RnV5UXpVWWd3RFFZSktvWklodmNOQVFFTEJRQXcKRHpFTk1Bc0dBMVVFQXhNRWMyaHZjREFnRncweU5qRXlNekV3TnpRNE1USmFHQTh5TVRJMk1USXdOekEzTkRneApNbG93RHpFTk1Bc0dBMVVFQXhNRWMyaHZjRENDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFEZ2dFUEFEQ0NBUW9DCmdnRUJBS2lhaTViS1h5MlY0bjdpWlc1UGRWcFpDWGY0NDJRN3ozRG5KSExROHpTcTl3aGZyTFJYV3M3VWd2algKU3AvUDdFRlllSnQ4M0NsZXk3Rmh5a2Vya21QMHhOaDRkKzhrMW5rN0ZDWlZIdDlwNVcrVDU3NlBZY2sramVKSAppZDBLWUlVWkFDZWtUZ0YxOGNMZHhhbXBxQW5lTG5hR283b0lQZnI3bDZHemF1elBkTm5maDRPcUhNNU90WXpBCk5CT3VDTGZaSlZDZHRPaS9meG41OTNibXdpK1I0Y21ub0ozRkpycVZ1eEIzTmRJbURiNDhRL0NaT2RGNGo5RUkKQnpDZTR0ZStQUzRmazYyMFZ3bTlYWU9CY0Jodmc4dVhCeFgwTllvQW1DclZlbVA4M3d2ZTZKbFpqd1VFVE1FOAo4MzZRc2pOT2ZiNnd6MitKK3k1cU1LOHV3d0VDQXdFQUFhTmhNRjh3RGdZRFZSMFBBUUgvQkFRREFnS2tNQjBHCkExVWRKUVFXTUJRR0NDc0dBUVVGQndNQkJnZ3JCZ0VGQlFjREFqQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlFBL2E5VkJmbmhYc2Z2NEtoQWJRdGVPQWFiNXpBTkJna3Foa2lHOXcwQkFRc0ZBQU9DQVFFQQpDampnTXArSkdEWk9PY3NYTEhVZTY0MTNIeTJtdlVlL1VjbUwreTgxWTVueFoyTnYzWGJlM1lRb013bTdoL2NPCjdCNSszV0E5aG4vZk1Qa3JVU1dFRTl6d3dGMXZqVXVLYXltbXBRRFZheXVFbHAvOUdDcVNDUm5xdk1ONmxsdG8KQU9Cb2owS0VJZnRiSnlWUUFIZE9HNXpVbUM1eitET0R0L3o4Qmtzbm52cUljdDFJZ21TTkFTZDFzaWpSMHcrcgoxaHZkZTM1MDFjeDNtb21TNFhLTzlrQkxlZHJqK1NEWCtjaE5BazhRb1lvOWFRcmxYY1BVa0o4Tk4vb3c0eGcyClRqRlJPRU9qdksrWHhTN2k5WFF0Y2VRRjUzc01QTTJXSnJFTFhVbC9WQ2lBdEcvdXY0b0RPKytWQ21FMUtIWjAKN3doTWwwa2R5RDVWV2lLZ2dkNXgvdz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  id: NzdmZjI0MzgtYmE1YS00MWVkLWI0NTMtODMyYjAyNTllNzNl
  key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSU9BVUhTbE40Vm9Fb2xod0lOL0lleEx6TkMzcDZCRktrUWliaUVjVWdjNG0KLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
  password: Zll2SXg1UVlwelZic0RCUg==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: helm/shop
    deploykit.io/digest: 63d9d39efd341a487078a0651e768cc9
    deploykit.io/owner: test-operator///chart-post-hook-running/owner/
  creationTimestamp: "2026-12-31T07:48:15Z"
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
    time: "2026-12-31T07:48:15Z"
  name: login
  namespace: chart-post-hook-running
  resourceVersion: "1587"
  uid: 24fde968-7572-4bf8-9cde-778ed6fa1f0f
type: Opaque
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: 26d12f3e8404a5e50f88db42c2b075ba
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-post-hook-running/owner/
    helm.sh/hook: pre-install
    helm.sh/hook-weight: "-1"
  creationTimestamp: "2026-12-31T07:48:13Z"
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
    time: "2026-12-31T07:48:13Z"
  name: hooks
  namespace: chart-post-hook-running
  resourceVersion: "1375"
  uid: 6a2d02ce-718f-4fda-98ef-55329bef03db
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: helm/shop
    deploykit.io/digest: 32fe7f9dbb6a73b4919f91eeba3a7ab1
    deploykit.io/owner: test-operator///chart-post-hook-running/owner/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:16Z"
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
    time: "2026-12-31T07:48:16Z"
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
    time: "2026-12-31T07:48:16Z"
  name: shop
  namespace: chart-post-hook-running
  resourceVersion: "1605"
  uid: 729b6ea0-8c24-4417-a379-0ae07f6c92ad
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
        nonce: GqHCuXEt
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
  - lastTransitionTime: "2026-12-31T07:48:16Z"
    lastUpdateTime: "2026-12-31T07:48:16Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:16Z"
    lastUpdateTime: "2026-12-31T07:48:16Z"
    message: ReplicaSet "shop-b74d7d5f5" has successfully progressed.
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
    deploykit.io/digest: c72e2f5d68913755450e0431e96ff2eb
    deploykit.io/hook-run: 3a2db324384063add69ecd22f49b2dcb
    deploykit.io/owner: test-operator///chart-post-hook-running/owner/
    helm.sh/hook: post-install
    helm.sh/hook-weight: "2"
  creationTimestamp: "2026-12-31T07:48:16Z"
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
    time: "2026-12-31T07:48:16Z"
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
    time: "2026-12-31T07:48:16Z"
  name: announce
  namespace: chart-post-hook-running
  resourceVersion: "1609"
  uid: bd033d7c-5865-48da-bf8a-f9e8fa0a9099
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: bd033d7c-5865-48da-bf8a-f9e8fa0a9099
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: bd033d7c-5865-48da-bf8a-f9e8fa0a9099
        batch.kubernetes.io/job-name: announce
        controller-uid: bd033d7c-5865-48da-bf8a-f9e8fa0a9099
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
  active: 1
  ready: 0
  startTime: "2026-12-31T07:48:16Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: 18b095091f51a5fbc7a6637b0b110ed7
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-post-hook-running/owner/
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "1"
  creationTimestamp: "2026-12-31T07:48:14Z"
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
    time: "2026-12-31T07:48:14Z"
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
  name: migrate
  namespace: chart-post-hook-running
  resourceVersion: "1562"
  uid: 7cf09c2e-86a5-4efc-af57-044646b31d6c
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 7cf09c2e-86a5-4efc-af57-044646b31d6c
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 7cf09c2e-86a5-4efc-af57-044646b31d6c
        batch.kubernetes.io/job-name: migrate
        controller-uid: 7cf09c2e-86a5-4efc-af57-044646b31d6c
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
  completionTime: "2026-12-31T07:48:15Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:15Z"
    lastTransitionTime: "2026-12-31T07:48:15Z"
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
  startTime: "2026-12-31T07:48:14Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: 1ee23d4a3ef216ed145aa8a52fd966c6
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-post-hook-running/owner/
    helm.sh/hook: pre-install
    helm.sh/hook-weight: "0"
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
    time: "2026-12-31T07:48:14Z"
  name: prepare
  namespace: chart-post-hook-running
  resourceVersion: "1487"
  uid: 245ae9b7-9d4a-449e-8b7b-eca99009cb96
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 245ae9b7-9d4a-449e-8b7b-eca99009cb96
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 245ae9b7-9d4a-449e-8b7b-eca99009cb96
        batch.kubernetes.io/job-name: prepare
        controller-uid: 245ae9b7-9d4a-449e-8b7b-eca99009cb96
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
  completionTime: "2026-12-31T07:48:14Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:14Z"
    lastTransitionTime: "2026-12-31T07:48:14Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-12-31T07:48:14Z"
    lastTransitionTime: "2026-12-31T07:48:14Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-12-31T07:48:13Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
