---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: backupconfigurations.backup.examples.deploykit.io
spec:
  group: backup.examples.deploykit.io
  names:
    kind: BackupConfiguration
    listKind: BackupConfigurationList
    plural: backupconfigurations
    singular: backupconfiguration
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.schedule
      name: Schedule
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Status
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: BackupConfiguration says what to back up, when, and where to.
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
            description: BackupConfigurationSpec is what the user asks for.
            properties:
              check:
                description: Check has the repository checked on a schedule of its
                  own.
                properties:
                  readDataPercent:
                    description: ReadDataPercent is how much of the data each check
                      reads back.
                    format: int32
                    maximum: 100
                    minimum: 0
                    type: integer
                  schedule:
                    description: Schedule is a CronJob's.
                    type: string
                required:
                - schedule
                type: object
              drill:
                description: Drill has a backup restored and checked on a schedule
                  of its own.
                properties:
                  command:
                    description: Command runs without a shell, in the directory that
                      has the files.
                    items:
                      type: string
                    minItems: 1
                    type: array
                  image:
                    minLength: 1
                    type: string
                  ordinal:
                    description: Ordinal is that of the StatefulSet's pod whose snapshot
                      is restored.
                    format: int32
                    minimum: 0
                    type: integer
                  schedule:
                    description: Schedule is a CronJob's.
                    type: string
                  size:
                    anyOf:
                    - type: integer
                    - type: string
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  storageClassName:
                    description: StorageClassName is by default the cluster's default
                      class.
                    type: string
                  target:
                    description: Target is one of the configuration's. A workload's
                      first path is restored, or a whole claim to /data.
                    properties:
                      kind:
                        description: Kind is Deployment, StatefulSet or PersistentVolumeClaim.
                        type: string
                      name:
                        minLength: 1
                        type: string
                    required:
                    - kind
                    - name
                    type: object
                required:
                - command
                - image
                - schedule
                - size
                - target
                type: object
              keep:
                description: Keep is applied after each successful session. Without
                  it all snapshots stay.
                properties:
                  daily:
                    format: int32
                    minimum: 0
                    type: integer
                  hourly:
                    format: int32
                    minimum: 0
                    type: integer
                  last:
                    format: int32
                    minimum: 0
                    type: integer
                  monthly:
                    format: int32
                    minimum: 0
                    type: integer
                  weekly:
                    format: int32
                    minimum: 0
                    type: integer
                  yearly:
                    format: int32
                    minimum: 0
                    type: integer
                type: object
              repository:
                description: Repository names a Repo.
                minLength: 1
                type: string
              runAsUser:
                description: 'RunAsUser is the user that restic runs as: the owner
                  of the files. The default is the pod''s, or the image''s.'
                format: int64
                minimum: 0
                type: integer
              schedule:
                description: Schedule is a CronJob's.
                type: string
              suspend:
                description: Suspend stops scheduled backups, checks and drills.
                type: boolean
              targets:
                items:
                  description: Target is a workload's directories, or a whole claim.
                  properties:
                    after:
                      description: After runs after each snapshot, also after a failure.
                      items:
                        description: Hook is a command, without a shell.
                        properties:
                          command:
                            items:
                              type: string
                            minItems: 1
                            type: array
                          timeoutSeconds:
                            description: TimeoutSeconds is 30 by default.
                            format: int32
                            minimum: 1
                            type: integer
                        required:
                        - command
                        type: object
                      type: array
                    before:
                      description: Before runs before each snapshot. If a hook fails,
                        no snapshot is taken.
                      items:
                        description: Hook is a command, without a shell.
                        properties:
                          command:
                            items:
                              type: string
                            minItems: 1
                            type: array
                          timeoutSeconds:
                            description: TimeoutSeconds is 30 by default.
                            format: int32
                            minimum: 1
                            type: integer
                        required:
                        - command
                        type: object
                      type: array
                    container:
                      description: Container is the workload's container that has
                        the directories, by default its first.
                      type: string
                    dump:
                      description: Dump is stored in place of the files.
                      properties:
                        command:
                          items:
                            type: string
                          minItems: 1
                          type: array
                        file:
                          description: File is where a restore puts the output. It
                            is in the target's one path.
                          type: string
                      required:
                      - command
                      - file
                      type: object
                    kind:
                      description: Kind is Deployment, StatefulSet or PersistentVolumeClaim.
                      type: string
                    name:
                      minLength: 1
                      type: string
                    paths:
                      description: Paths are directories on that container's volumes.
                      items:
                        type: string
                      type: array
                  required:
                  - kind
                  - name
                  type: object
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - kind
                - name
                x-kubernetes-list-type: map
              timeZone:
                type: string
            required:
            - repository
            - schedule
            - targets
            type: object
          status:
            description: BackupConfigurationStatus is how the configuration stands.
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
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastDrill:
                description: Verdict is how a drill has ended.
                properties:
                  message:
                    description: Message says why it has failed.
                    type: string
                  passed:
                    type: boolean
                  time:
                    description: Time is when the drill has passed, or when a failed
                      one was scheduled.
                    format: date-time
                    type: string
                required:
                - passed
                - time
                type: object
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
              repositoryPath:
                description: RepositoryPath is the repository's directory in the Repo,
                  once restic has opened it.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
