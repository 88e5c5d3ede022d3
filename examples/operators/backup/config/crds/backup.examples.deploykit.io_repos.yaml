---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: repos.backup.examples.deploykit.io
spec:
  group: backup.examples.deploykit.io
  names:
    kind: Repo
    listKind: RepoList
    plural: repos
    singular: repo
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Repo is storage for backups. Each configuration has its own restic
          repository in it.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: RepoSpec has a bucket, a claim or another back end.
            properties:
              backend:
                description: Backend is any storage that restic supports.
                properties:
                  url:
                    description: URL is in restic's notation, such as rest:https://backups.example.com/team.
                    type: string
                  variables:
                    description: Variables are the keys of the Secret that restic
                      gets as variables, such as RESTIC_REST_PASSWORD.
                    items:
                      type: string
                    type: array
                required:
                - url
                type: object
              caKey:
                description: CAKey is the key of a private CA's certificate in the
                  Secret.
                type: string
              claimName:
                description: ClaimName is a PersistentVolumeClaim that every pod with
                  a backup can mount.
                type: string
              s3:
                description: S3 is a bucket.
                properties:
                  bucket:
                    type: string
                  endpoint:
                    description: Endpoint is a host, with a port if need be.
                    type: string
                  prefix:
                    type: string
                  region:
                    type: string
                  scheme:
                    default: https
                    enum:
                    - http
                    - https
                    type: string
                required:
                - bucket
                - endpoint
                type: object
              secretName:
                description: SecretName is a Secret with RESTIC_PASSWORD and, for
                  S3, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
                minLength: 1
                type: string
            required:
            - secretName
            type: object
            x-kubernetes-validations:
            - message: must have one of s3, claimName and backend
              rule: '[has(self.s3), has(self.claimName), has(self.backend)].exists_one(set,
                set)'
        required:
        - spec
        type: object
    served: true
    storage: true
