apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"helm/shop/state","objects":[{"version":"v1","kind":"Secret","namespace":"chart-finished","name":"deploykit-chart-shop","removal":"keep"}],"notes":{"progress":"{\"change\":\"84ea691664265dbe\",\"number\":1,\"installed\":true,\"hasSecrets\":true,\"done\":{\"post-install\":-1,\"pre-install\":-1}}"}},{"name":"helm/shop/hooks","objects":[{"version":"v1","kind":"ServiceAccount","namespace":"chart-finished","name":"hooks","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-finished","name":"prepare","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-finished","name":"migrate","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-finished","name":"announce","removal":"delete"},{"group":"batch","version":"v1","kind":"Job","namespace":"chart-finished","name":"farewell","removal":"delete"}]},{"name":"helm/shop","objects":[{"version":"v1","kind":"Secret","namespace":"chart-finished","name":"login","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"chart-finished","name":"settings","removal":"delete"},{"group":"apps","version":"v1","kind":"Deployment","namespace":"chart-finished","name":"shop","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///chart-finished/owner/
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
    time: "2026-12-31T07:48:15Z"
  name: deploykit-owner-1d9029083a7f
  namespace: chart-finished
  resourceVersion: "1537"
  uid: 78e38aaf-dac8-44eb-919d-53b8123a22b7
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
    deploykit.io/digest: b325413569061e0af9e5ed719c9e0c14
    deploykit.io/owner: test-operator///chart-finished/owner/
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
    time: "2026-12-31T07:48:13Z"
  name: settings
  namespace: chart-finished
  resourceVersion: "1446"
  uid: 455724b6-c1f8-4105-8356-4be7e944cef2
---
apiVersion: v1
data:
  generated.3c531e06f890: UVpMSENpWEV6RlkwUktPdw==
  generated.7a2101b0a7b1: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURERENDQWZTZ0F3SUJBZ0lSQUtnUDRyOFJRbHhkWm96SjZGQ1hpelF3RFFZSktvWklodmNOQVFFTEJRQXcKRHpFTk1Bc0dBMVVFQXhNRWMyaHZjREFnRncweU5qRXlNekV3TnpRNE1UQmFHQTh5TVRJMk1USXdOekEzTkRneApNRm93RHpFTk1Bc0dBMVVFQXhNRWMyaHZjRENDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFEZ2dFUEFEQ0NBUW9DCmdnRUJBTTN1dmluYTVEdGY3UHllTTducnMybmwyVFY3MWR1eXpTQ3R0VGlLVms5RUNPdHhuWXlSdWJnU2dNL3oKbkxPdkpIL0dBWnM2M3d5ZHpVdHBKZWo2ZTBjMHZVTS9hSUlONEFqd0wwL0U0cTBmN2NadnlDTW8zcHpSVjQ1aQpLM2FFckgxWkR1M0pDVXZFOTJUS0FZaER0bWM1Wk81TnQzZ2tBdnZzNkV2c3Vxek0rM0tuT3FmNU93UFBTcXJJClhaREhHdW10bTh0U1NzbUNCbUVaanloL3NielduRkFnYlR3VkkreUs5SmRzYWhpVjl4aGxGQWpvNjNJbndpbGgKL2VMbVVITU1jZ2JCRE5mTmZtd3hOUTZDSnplcFVoaU1UWVF2SjFGcU8vRWYrRTNQOWNvaUk1ekp5R0hoWWYxbQpockxFMTRHL3JBSUw5VE51VTBOOVdNckpOdHNDQXdFQUFhTmhNRjh3RGdZRFZSMFBBUUgvQkFRREFnS2tNQjBHCkExVWRKUVFXTUJRR0NDc0dBUVVGQndNQkJnZ3JCZ0VGQlFjREFqQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlIwRU9wckx4TGREOXZsdnVmUzhMQnVDWkZ5RlRBTkJna3Foa2lHOXcwQkFRc0ZBQU9DQVFFQQpRUGhKUVBtUW5KT2VwNGxpU0pEcmI2YlVhT1VrYytuOFB1OG96R09xSllLdzR4VHBxakc0c1psUVdYV2wwZEFXCnRqQXRXWFE0VDI3Z3k5QjdxUUJGQTNWUkR2Z1FwYjcrUGc5ZXlmNWxUNUtrRGtrNGtoYW9Xdm5zV242YVZldmsKQnVMQWg5eUw1NDJCT0d2QVJENFozVHlpdmtqblNsMjJrNCtoWC92b3lxNXJuYnRXbWhvOXJvQzBhWC9Dcm9UawpZcXo5Vy9sUkpkZjU3TUlvRWhveDZoTDllazdrelh6cTVSWS80Z2JzQ1QxQ1ZyZzhKdzJua0wyZUF6d21uZWNKCmhHTC9lV2Jpa3NCZXU1TnNxMGNWV0laUFR0aWZib3VGSzBHdUh6cmdPdFlmWFpuNVZROWM0YlJoOWhsUHNsRUcKdlFyUFRmNm0zeCtJSk5CRlVXbHZUUT09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  generated.b1aa902e0990: LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQpNSUlFcEFJQkFBS0NBUUVBemU2K0tkcmtPMS9zL0o0enVldXphZVhaTlh2VjI3TE5JSzIxT0lwV1QwUUk2M0dkCmpKRzV1QktBei9PY3M2OGtmOFlCbXpyZkRKM05TMmtsNlBwN1J6UzlRejlvZ2czZ0NQQXZUOFRpclIvdHhtL0kKSXlqZW5ORlhqbUlyZG9Tc2ZWa083Y2tKUzhUM1pNb0JpRU8yWnpsazdrMjNlQ1FDKyt6b1MreTZyTXo3Y3FjNgpwL2s3QTg5S3FzaGRrTWNhNmEyYnkxSkt5WUlHWVJtUEtIK3h2TmFjVUNCdFBCVWo3SXIwbDJ4cUdKWDNHR1VVCkNPanJjaWZDS1dIOTR1WlFjd3h5QnNFTTE4MStiREUxRG9Jbk42bFNHSXhOaEM4blVXbzc4Ui80VGMvMXlpSWoKbk1uSVllRmgvV2FHc3NUWGdiK3NBZ3YxTTI1VFEzMVl5c2syMndJREFRQUJBb0lCQUFIMTgvbVNDL3BFdjR6bwpOTFhnZUtUWmUyZjI5ZUpSb1lKZUpRdVV4WjJibURvbHFzcGIyTmpYMUVJbW42ZFdVNUtqNEFBS1gzVlBTMVVjCmV5L3NzcC9LOE1KaktDdVUxajAvakRQR1BDSkoyNG00SnIrdTgrK3FUcHNjZEMxOHRlZTdvVmpDUVVSbmE3T1oKK01uRFcwbEFVcVd5Tjd6OUdzb3JSMHJ4eGhVL0dnSWYxZmNMeW5WLysxSklNZkpUSEU5RENUNDF3aWw3OUJ2agp3NUpLQit1ZFdnRkwwZUhFQ0FoalFjcW56OGkvRmloeUN6UFFKczE3YlZzQkhVSUVDNTdBUk1la2xyK1BnNFE1CjhMSWQ4WnJCaUp0a3NON3dueHFuUlMvaFY3REFRVlJDb2NHR3I3YzRoWVM0amgyNVZaVnBjZ0pzL3M4Q3R0ZSsKUjNXQ1FBRUNnWUVBK3NNWDRuTGF3NkkvSEUwUXdreHI5WWJ1WHhOV1RKN21QY01zNXZ6bzVUaEZPd3NrYkl6cwp2dlZycUd5eHY5K2h6czZFL2NYSlkrSEZCWWNyM0pmblE5TnpMS0k2VzVhWXM2N05BK3A4czlXYWs1RGRVYzFPClBMcjRwN1hWQm05M3pYMjB2YWVUSEg3bW1HUmZyTDcrN0plS2ZBQ0gvSFdhOWNmbVIvbGc3Z0VDZ1lFQTBqdnUKZk1UUEZHUFlESjNxWW5BNjRzVjZHMk1QaUZMRUo5eFY1MVAxRW1nbURIMnI3ZnVBUlowb1ArVWwrTU5EWUVhQwpzV1haaUlqb0l3Vk0vekEwaURHeUZESzczWUJIT011UUh4RGpHbnNHek90QTdSaTZWWTFEc2g1Ymgvdm50dHMyCmF0RHQ5UE5LNVB4SFZCZ1o1TjE2V1JXZHVMMHpiT0tEczEzVm5Oc0NnWUVBc2JJWU5jN2YrU3Y2L3VvWml5WXUKaHJHVUwybDdpUlk4MzkxejcwZWZIZmV2RDNVSTNhZExpTkpPOU8zNVU1ZDhpUmxOb3F0SzErMi8rUGZkZkJkawp1V3FZdmpORG1XMXhUanI3YXQvNmVGRlFsV3RkZWo4N1JzdlRzcnltZFVYK0ptOEM2alphaUNIZzlIS0VYZHlHCnQwOTN3Z0Y2Vzh0WEFQNGowRE1HbmdFQ2dZQWo3ejZLY1JGOFNMeXJHMnJ1dklRME10RDJVVzVjUE5sdWZzam8KSzMrZVQ5TUJHNUlCc1pWeFVMV0tobDZCTU04WmE3UDNJcE9XTk9DSTYrVUhVWFFKTzRWVzBuMHVGVGtYU2lRdQpTekttV2hVRmZjaXhQaUxMY01QN2RCanRHMisxMzY1amY2Yk0wYkVoaHNXaWFDUTA3RzUzUDZ5ZjRTY2pHMnlyCmdnUjdOUUtCZ1FEblZVOHpodjBObytZcWhZazM4YzFmbjYvd1A0YjNPZVFmR2NCdi9MdUVxSHlvN29hK082Ty8KODFnenJwNjdmZjdYWnZlMUx1UmFxeGtkQjI1L1BnMkZOeFNIR05ndzFjUG9PR2ZEWitPeW1aQjBwcldiRXlnTAp6OW1MdUtOVkl6YlJnc3FhVEorSFNJajBDeGN4WEtRSk1CM1FEemYra05uUEcwVmhqY1NqRmc9PQotLS0tLUVORCBSU0EgUFJJVkFURSBLRVktLS0tLQo=
  generated.b9faa1fa5e44: Njc4MTMyNWItNjMyOC00MmU0LTk4M2MtOGNjMWFhNTFhZGVi
  generated.cb8151ed390c: TE5obWl1b3g=
  generated.ec5a4366869d: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSVAwL0RBSXVYVmEvUXB6WEtiaXdSZ1J5RlR5Q1JDemhQV2RyVGlsMEU0VnoKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
  revision.json.gz: H4sIAAAAAAAA/+xYSZOjyJK+z694pquyHvuWZu8QLEKAQICQkDSqA0uwCAgkNgna8r+PkVU1ndVdZW+mbd68PnSelESE++efO5+H88uiDq8w6trF63/+sghu+QE2bV6jxetiIBYviyJH8eJ1sYNRA7vFy6KCXRAHXbB4/WWBggouXhdlneZo8fayaLsmR6n8dTUKFq+LT/OfqKia9TdJcT1tpUnAU96fXpCpabIsSxJIdil4aCJINRcYqU03vOuUz/hcTzq7ko755Dxk56Qb9VnLhsgCjrIRHfC4IHlSLBO0KiD2CniaSkRmQySDdPXAR+uqjOakPKzJoU1PDFTAj6ankaanPawJUJacPi/IXNWPH1uRJLDTfutXFB0gp6lig3ndqaULSlNFBCbVDzkKGLlLOHuEJoealkQl6R04Iu7HaSd1nZcbh0JQpG33RKfR7cN0l5rYdEFosx30NaaCc8tSjzGe9t1Nh1cW4hE+7E0s0DSLBtfHBscU+o4nXHQeRsmsqdvkHmgmvyCDCpRmTZzlntKl/aAIpGeAUyZ3VcSct4zVUWkBhqFllaHt75O5pAy0vSfM9mHbu3ujXdDxLK/Vvuoqvtvt2koSK+V8HTOsDScfrUAaeo+DthwNQY/bIMsPwjMrV+Bas5SGHnmZXRAGN9V+bZpRGoqylVhJ9XhaDivpE7zts9z0Ts6gE6v7FlOSpULZQlTnGjPpo7rOTglRXVDWbBSCVrEGaBvBs/o9bgm+2ehW10rgoQAQWJm54h9yepIPLm4DZ42JwJFBahSmiKsXBIh9rDuOb4qOKkmtCpz9SnyYopimjZgqK9GJZHAFtphah7VriiDhFdED8mzpVwty6vii6OLK9tZsnptYFoZy6JMdvxF76bwaVx6wxLS4Z0WuCg9cBE67AmArAUcBF+TYme7YlYP0LbzRZb7T5SZkw32w3RfREvF2z9eTur3rJ+NBP73b/arS7bl0/KNf4jHwL6i7gs4/OrRHcukoiNzdEVeAOrjykDq3kFvaqQDHhCk9xijkoqCLLKj9AbU+YoMDHIoLEvsNyIRxw9CkuFUH4Mr0mfLGfCiuaFeSZEEvsyM21OOdaVDY+VVWC00t4cERk5raKy7odJ8EHytdPU4YztRqJaufbLYRYMEV03G6M+4Jo9OwlTxCOjQprz9IVGxICKZHhWCkX1CmbjDoh3nRirBnrPaORwdfO9telydh3a8MXO3XU5Nuu1NyPCPm4AgRHbqZkJV2WyrqBQ1OY3sJW1HPpaZb4mrvl4Pn/OMfF/QuIIol/0BUFi+LfFYsluMJimTCTyxF8p9oEtKfBJ6KPvFRRAQBQwQxDGd9g+P3MmW72gF4yt8M5fRNpiRaAg54iM5JNsjDQ5Q0RbNxTAZafzwEmHObjkaYP9zUHVfeKLnSlNl+3Hh5iSv0YfoA9/fGFy+LW9C2j7qZQTvnzVrKj8q0OuGusX0s3t5efqTK3xQ4bSDscpQuXhcZLMt68bJo4JB/3Trv7G9pE8SzTCdB2cJZpr9KulSjJE/N4PZjVW9hN1tufwAhuN1a7GN3kOGtrMcKop90iDarb+8N4gaj+XELSxh1dTP/roIuyjZBCMt2/je43f77wNvLooPVrQw6+L7zg+EAoboLurxG76dQjaLZ0cbKqryvn7Oz8mc2v6GIatQFOYLNl96XV0H6DezrHNxX8PPpt89vb29vn18WWV0XX7Z/aZtfzP+0aTZDHkEQRXX/O2p+E0EGy+rvbYbNDhavi1sDP+Wo7YKyXLx8t/jpAfM06+aiJeYwv6L8AmwODw4Qvbfz74x8nrP4E8zhnILvEqrX4f85XPwD2lsDb0EDP9ZEGERFnSSbvMq7xSv+fer/Scq6oC1+n7L5XWi7oOnsusyj+TW34ACbxZzKfztNL/Pvby/nzyj7mOAqT5uZjT8dZS+Lj6H8iwms2+6fFhr5gbXZXD9rw5+Dto/w//WlFsMSdj+vLuoDT0nQwAcsyz8JT7+C/zyfSiGCc/HH7z6SvPym09g3SC32dYz5+xhUc2kkPYq6L2Q2AYpBecsCq6/m2wG69XP4IcHBhI0JIeICJiRmnoag7OEP2/DL/95t3+fxQH9wCKkQj2iaFPgkIiKC/uDwf3RZ+SMgUojsJh+CDhpw/ICFipmETgQmikMiipPoA5Z/413oD0YogQ+R0SFORyEVQRznCZz6kNZfFhJsur+G0r+G0r+G0r+G0v/vodT47aDp7sCPBFbTlBvQRACM99RNkF0acVNsCazFdHrqYT8F8Hi2jsOB5DaWZpDEVrv5Hu5oLKXGF3TVVaYXDTBh26hl+SLhT2I1NYmsU9aOLErWvnHutBOcSajTlEolGwwe7+WNi3XPCtMuSBuvEFmr47XSmrjetcmh2HJRoe94jzqbtZgrW/I8lQVXkBSUHGm5nOrdcmQbc+Kie8Re0A0rOMALxr3N4sKMAjYgw5HQjfGkqSe3so318jlYQbSXxM4W91dOa/CSfN5V/Uip6n5/QdL22kR5Ihn+WqD7sxM9nqPYKibBE8tQVgi51pDFljtVe1qZxKO9X3O8i9FehBFjrl0vCJlIO8FVhvmB2rbeMQ2XLUgHwiQZz6GI09gWJPnQZOAAEdQz42uCx6qdhN2UgZ7qC7I2xxQa3hmSCSlA3a1POtSdfv88k2El1+W9vYWkdT0SilYhNvb3jHGlATCO1MHeEfvoguCIte0NM3hTvxpSvyeuOHaVbdWWdJ2kK1pvlj2/XN69WxvFEsF3EHL14So5excF3PZ8QUsTyT5egv3dHy1uEtS2bly8eT6zPaamWkIk0WZEB2xJ6JqZ6N5aEWTJo4lHXnKCOFwv6MHohrjsYz9dbXC4ViSQXZ3ojiY+x1Z5NkqT7egtwYWHVlzvNUViOOCasCibpZ3SDnNB/EaL+XMj5npXtBb3QM87cndYduBk4BxcqY5UteEiOjvt6GtGMofz4Raleou1vNR1cHlBLuVLDlCk9KSAZWseabQJHqyGrRXceRTPRjiF/fFp+Z7OVXZktsww1YyXrbaPtgi1qb2gYTg0d3V8DsIym1pWwaKjflquV+Ipaig9QY5gTRtDY30mOLUsZ4HljW8FPygYOd5HxPaC7E1D37jjQawEajqS+BBAb73mqkp1k2bDLTkdGgmQ1tjaD4QoqVysTLn0C2b8OvQXlJievVLtk6xT9xMCLN0eWJU07Xy1UXTheWAIm1CqtJLXZMMlPXDPeG0v9+XStOSTEkgX1PrHc65da+1xMLEJ4LmsjivZ4KiTuN6avbN+ylcVteq07QDn5uzhRMhtxoQZNqCua8kLCjq5E2zLYOzn+iCmZ8YiWN/1436DT+HWkFuCOiCrfUfdhtrJirhkuRtYrK/P+Xjq54am7jdkyeXuiacEYuJwmKwTOMjUXqOCeJNb+lbYUsyeifncLa363hnEksSWdhInYlxcUO/fT8PVkiufeHrXhgs6jIWrlVP6XQyvPOe2g9c2YxXvj0u94iX2eg5yaZ0Ka0M5xqN6QR0uUI90xfp8dwQ2fcVlU0XvXIMrN7FG5K743WZsVLLpB83BzU4m9z4T2VbZJ+21ni8XS+gJpqgymtieD8/9xjeykhVNkz8HnE1pt61vbSWNXe7X+6Ojb+mDjyO8X3nFcZc7/QXtJqPys/0qifKnnW82kWlzsXjtVHJJUCxzTdjQxEMly1o/DyQH51SGstkxoXfRVSXHZr5kuZzlGGLqyOiw56dswK16ebpnp4LiIyJBLPaw6ZDaQidRI3HANr1yX481VwfLLbvFLogn0qm5sVyScMfzAIlN7wb3ZxGLJIPZKbmynru1aqUPIrLrrZrI5+V2rM4ifmv8UBnTzQVNQrXpDeugTaGbtvfA05frnXbFpWf0PBqOboqUI0/JsrCQreKH7Brtrqv0u3b140b05bvfH561PtzIyYglaZIiozgmSYLjPswav36v+/yyiLIAvQ+PPA0DViBYliZZJg7h1zGyvQXvH/miLGi6T0mO8jaD8bzYVyFsFq/E23/8VwAAAP//tIVDs88aAAA=
kind: Secret
metadata:
  annotations:
    deploykit.io/component: helm/shop/state
    deploykit.io/digest: 3e5d2361479bf9e73620ed394d1a32cb
    deploykit.io/owner: test-operator///chart-finished/owner/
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
  namespace: chart-finished
  resourceVersion: "1178"
  uid: 533987f9-84bc-421b-a128-a8152ab10b7f
type: deploykit.io/chart
---
apiVersion: v1
data:
  ca: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURERENDQWZTZ0F3SUJBZ0lSQUtnUDRyOFJRbHhkWm96SjZGQ1hpelF3RFFZSktvWklodmNOQVFFTEJRQXcKRHpFTk1Bc0dBMVVFQXhNRWMyaHZjREFnRncweU5qRXlNekV3TnpRNE1UQmFHQTh5TVRJMk1USXdOekEzTkRneApNRm93RHpFTk1Bc0dBMVVFQXhNRWMyaHZjRENDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFEZ2dFUEFEQ0NBUW9DCmdnRUJBTTN1dmluYTVEdGY3UHllTTducnMybmwyVFY3MWR1eXpTQ3R0VGlLVms5RUNPdHhuWXlSdWJnU2dNL3oKbkxPdkpIL0dBWnM2M3d5ZHpVdHBKZWo2ZTBjMHZVTS9hSUlONEFqd0wwL0U0cTBmN2NadnlDTW8zcHpSVjQ1aQpLM2FFckgxWkR1M0pDVXZFOTJUS0FZaER0bWM1Wk81TnQzZ2tBdnZzNkV2c3Vxek0rM0tuT3FmNU93UFBTcXJJClhaREhHdW10bTh0U1NzbUNCbUVaanloL3NielduRkFnYlR3VkkreUs5SmRzYWhpVjl4aGxGQWpvNjNJbndpbGgKL2VMbVVITU1jZ2JCRE5mTmZtd3hOUTZDSnplcFVoaU1UWVF2SjFGcU8vRWYrRTNQOWNvaUk1ekp5R0hoWWYxbQpockxFMTRHL3JBSUw5VE51VTBOOVdNckpOdHNDQXdFQUFhTmhNRjh3RGdZRFZSMFBBUUgvQkFRREFnS2tNQjBHCkExVWRKUVFXTUJRR0NDc0dBUVVGQndNQkJnZ3JCZ0VGQlFjREFqQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlIwRU9wckx4TGREOXZsdnVmUzhMQnVDWkZ5RlRBTkJna3Foa2lHOXcwQkFRc0ZBQU9DQVFFQQpRUGhKUVBtUW5KT2VwNGxpU0pEcmI2YlVhT1VrYytuOFB1OG96R09xSllLdzR4VHBxakc0c1psUVdYV2wwZEFXCnRqQXRXWFE0VDI3Z3k5QjdxUUJGQTNWUkR2Z1FwYjcrUGc5ZXlmNWxUNUtrRGtrNGtoYW9Xdm5zV242YVZldmsKQnVMQWg5eUw1NDJCT0d2QVJENFozVHlpdmtqblNsMjJrNCtoWC92b3lxNXJuYnRXbWhvOXJvQzBhWC9Dcm9UawpZcXo5Vy9sUkpkZjU3TUlvRWhveDZoTDllazdrelh6cTVSWS80Z2JzQ1QxQ1ZyZzhKdzJua0wyZUF6d21uZWNKCmhHTC9lV2Jpa3NCZXU1TnNxMGNWV0laUFR0aWZib3VGSzBHdUh6cmdPdFlmWFpuNVZROWM0YlJoOWhsUHNsRUcKdlFyUFRmNm0zeCtJSk5CRlVXbHZUUT09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  id: Njc4MTMyNWItNjMyOC00MmU0LTk4M2MtOGNjMWFhNTFhZGVi
  key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSVAwL0RBSXVYVmEvUXB6WEtiaXdSZ1J5RlR5Q1JDemhQV2RyVGlsMEU0VnoKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
  password: UVpMSENpWEV6RlkwUktPdw==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: helm/shop
    deploykit.io/digest: 53065cdb20a7392688160d5fdec51793
    deploykit.io/owner: test-operator///chart-finished/owner/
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
  namespace: chart-finished
  resourceVersion: "1447"
  uid: 914aba7b-778c-4b87-ab96-32b4abe3d143
type: Opaque
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: 35108b1149fd5b67bae27a7dbf6f1511
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-finished/owner/
    helm.sh/hook: pre-install
    helm.sh/hook-weight: "-1"
  creationTimestamp: "2026-12-31T07:48:11Z"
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
    time: "2026-12-31T07:48:11Z"
  name: hooks
  namespace: chart-finished
  resourceVersion: "1199"
  uid: ec4eda90-bee9-456b-a2d5-bdc97f827075
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: helm/shop
    deploykit.io/digest: a1a96badf1a18340cff11d0421b97505
    deploykit.io/owner: test-operator///chart-finished/owner/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:14Z"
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
    time: "2026-12-31T07:48:14Z"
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
  namespace: chart-finished
  resourceVersion: "1491"
  uid: 17cbd8a7-d070-4ace-96b5-d2ee1669820a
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
        nonce: LNhmiuox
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
  - lastTransitionTime: "2026-12-31T07:48:14Z"
    lastUpdateTime: "2026-12-31T07:48:14Z"
    message: ReplicaSet "shop-57c68d94c6" has successfully progressed.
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
    deploykit.io/digest: a3ad8af95b87bd875d757030914c8604
    deploykit.io/hook-run: 3a2db324384063add69ecd22f49b2dcb
    deploykit.io/owner: test-operator///chart-finished/owner/
    helm.sh/hook: post-install
    helm.sh/hook-weight: "2"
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
  name: announce
  namespace: chart-finished
  resourceVersion: "1532"
  uid: da923ee3-a1cf-4b65-bfd4-fade48125dbf
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: da923ee3-a1cf-4b65-bfd4-fade48125dbf
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: da923ee3-a1cf-4b65-bfd4-fade48125dbf
        batch.kubernetes.io/job-name: announce
        controller-uid: da923ee3-a1cf-4b65-bfd4-fade48125dbf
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
    deploykit.io/digest: a41b76b77b6542631a3ee6f495fb1244
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-finished/owner/
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "1"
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
  name: migrate
  namespace: chart-finished
  resourceVersion: "1406"
  uid: b83abf60-a9a6-46b3-90b3-44d43163dbb6
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: b83abf60-a9a6-46b3-90b3-44d43163dbb6
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: b83abf60-a9a6-46b3-90b3-44d43163dbb6
        batch.kubernetes.io/job-name: migrate
        controller-uid: b83abf60-a9a6-46b3-90b3-44d43163dbb6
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
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: helm/shop/hooks
    deploykit.io/digest: 07d9169fa1f16a1705e77c17e73c0610
    deploykit.io/hook-run: 08287f7450e212b6561ec5c425b7e41f
    deploykit.io/owner: test-operator///chart-finished/owner/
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
  namespace: chart-finished
  resourceVersion: "1318"
  uid: ff282baa-836a-4b9c-96d9-025e90ed86bf
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: ff282baa-836a-4b9c-96d9-025e90ed86bf
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: ff282baa-836a-4b9c-96d9-025e90ed86bf
        batch.kubernetes.io/job-name: prepare
        controller-uid: ff282baa-836a-4b9c-96d9-025e90ed86bf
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
