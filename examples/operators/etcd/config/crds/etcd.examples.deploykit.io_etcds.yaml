---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: etcds.etcd.examples.deploykit.io
spec:
  group: etcd.examples.deploykit.io
  names:
    kind: Etcd
    listKind: EtcdList
    plural: etcds
    singular: etcd
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.version
      name: Version
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Etcd is a cluster of etcd.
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
            description: EtcdSpec says what to run.
            properties:
              caRotation:
                description: CARotation rotates the CA whenever it changes.
                type: string
              config:
                additionalProperties:
                  type: string
                description: Config has etcd's variables, such as ETCD_SNAPSHOT_COUNT.
                  A change restarts the members one by one.
                type: object
              hibernated:
                description: Hibernated stops the members, and keeps their data.
                type: boolean
              overrides:
                description: Overrides change the StatefulSet.
                items:
                  description: |-
                    Patch changes the objects that its target selects. Patches are applied in their order.

                    A patch cannot change an object's apiVersion, kind, name, namespace or owner references, nor a label or
                    annotation under deploykit.io. One that tries, is malformed or selects no object is a terminal error.
                  properties:
                    patch:
                      description: |-
                        Patch is YAML or JSON. A list is a JSON patch. A map is a strategic merge patch, or a JSON merge
                        patch for a custom resource.
                      type: string
                    target:
                      description: |-
                        Target selects objects. If it is empty, the kind and metadata.name in a merge patch do, or else all
                        of the component's objects are selected.
                      properties:
                        group:
                          description: Group is the API group, such as apps.
                          type: string
                        kind:
                          description: Kind is the kind, such as StatefulSet.
                          type: string
                        name:
                          description: Name is the object's name.
                          type: string
                      type: object
                  required:
                  - patch
                  type: object
                type: array
              protected:
                description: Protected puts off a deletion, until it is unset.
                type: boolean
              renewBefore:
                description: RenewBefore is how long before the end of their 90 days
                  the certificates are renewed.
                type: string
              replicas:
                default: 3
                description: Replicas is the number of members. They join and leave
                  one at a time.
                format: int32
                maximum: 7
                minimum: 3
                type: integer
              storage:
                anyOf:
                - type: integer
                - type: string
                description: Storage is the size of each member's claim, and of that
                  for backups. It can grow.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
              version:
                description: Version is one of those that the operator was given.
                  An upgrade passes through each minor version.
                type: string
            required:
            - storage
            - version
            type: object
          status:
            description: EtcdStatus says what runs.
            properties:
              conditions:
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              members:
                description: Members has each member's role and state, as of the last
                  change.
                items:
                  description: MemberStatus is how a member of a StatefulSet was last
                    seen. It can be a field of your custom resource.
                  properties:
                    name:
                      description: Name is that of the member's pod.
                      type: string
                    oldStorage:
                      description: OldStorage says that a claim has another class
                        than its template, or is larger. A rebuild changes that.
                      type: boolean
                    outdated:
                      description: Outdated says that the pod has an earlier template.
                      type: boolean
                    role:
                      description: Role is Leader or Follower. It is empty if that
                        is not known, or if no member leads.
                      type: string
                    state:
                      description: State is InSync, NotInSync, NotReady, Terminating,
                        Absent, Joining, Leaving or Left.
                      type: string
                  required:
                  - name
                  - state
                  type: object
                type: array
              nodes:
                items:
                  description: NodeStatus is one node's status, as a field for your
                    custom resource.
                  properties:
                    message:
                      description: Message is a sentence on why the node is not done.
                      type: string
                    name:
                      description: Name is the node's name in the graph.
                      type: string
                    phase:
                      description: Phase is Blocked, Waiting, Done or Failed.
                      type: string
                    reason:
                      description: Reason is a word on why the node is not done.
                      type: string
                  required:
                  - name
                  - phase
                  type: object
                type: array
              version:
                description: Version is the latest that all members have run.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
