apiVersion: v1
kind: Secret
metadata: {name: {{ .Release.Name }}}
data:
  {{- if .Values.admin }}
  admin: {{ randAlphaNum 24 | b64enc }}
  {{- end }}
  password: {{ randAlphaNum 24 | b64enc }}
  url: {{ printf "db://shop:%s@db" (randAlphaNum 24) | b64enc }}
