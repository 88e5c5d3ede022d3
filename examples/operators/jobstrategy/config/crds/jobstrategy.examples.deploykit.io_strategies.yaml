---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: strategies.jobstrategy.examples.deploykit.io
spec:
  group: jobstrategy.examples.deploykit.io
  names:
    kind: Strategy
    listKind: StrategyList
    plural: strategies
    singular: strategy
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Strategy says how to back up a kind of application.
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
            description: StrategySpec has the pod that takes a backup.
            properties:
              keepUnrendered:
                description: KeepUnrendered leaves a string whose template fails as
                  it is. By default that stops the backup.
                type: boolean
              retries:
                description: Retries is how often a failed pod is tried again.
                format: int32
                minimum: 0
                type: integer
              template:
                description: Template is a pod template whose strings are Go templates
                  over .Values, .Release and .Storage.
                type: object
                x-kubernetes-preserve-unknown-fields: true
            required:
            - template
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
