version: "2"

run:
  # Two checkouts on one machine may lint at once.
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/deploykit/deploykit

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilnesserr
    - noctx
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets:
      - std-error-handling

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,testing.TB"
        - name: error-return
        - name: error-strings
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unexported-return
        - name: unreachable-code
        - name: var-naming

    testifylint:
      disable:
        # Whether a test can go on after an error is its author's call.
        - require-error

    depguard:
      rules:
        # The layers, from the top. Imports point down or along a layer, never up:
        # each rule keeps one layer from the packages below it.
        below-examples:
          files:
            - "${config-path}/{deploytest,reconciler,app,helm,gardener,backupentry,sidecar,cronjob,job,rbac,secret,volume,statefulset,certificate,snapshot,resources,kube,component,health,patch,template,imagevector,internal}/**"
          deny:
            - { pkg: github.com/deploykit/deploykit/examples, desc: it is in a higher layer }
            - { pkg: github.com/spf13/cobra, desc: only the command may import it }
            - { pkg: github.com/deploykit/deploykit/test, desc: it is in a higher layer }
        public-api-only:
          files: ["${config-path}/cmd/**", "!$test"]
          deny:
            - { pkg: github.com/deploykit/deploykit/internal, desc: the command shows that the public API is enough }
        below-deploytest:
          files:
            - "${config-path}/{reconciler,app,helm,gardener,backupentry,sidecar,cronjob,job,rbac,secret,volume,statefulset,certificate,snapshot,resources,kube,component,health,patch,template,imagevector}/**"
            - "!$test"
          deny:
            - { pkg: github.com/deploykit/deploykit/deploytest, desc: only tests may import it }
        below-reconciler:
          files:
            - "${config-path}/{app,helm,gardener,backupentry,sidecar,cronjob,job,rbac,secret,volume,statefulset,certificate,snapshot,resources,kube,component,health,patch,template,imagevector}/**"
          deny:
            - { pkg: github.com/deploykit/deploykit/reconciler, desc: it is in a higher layer }
        below-app:
          files:
            - "${config-path}/{gardener,backupentry,sidecar,cronjob,job,rbac,secret,volume,statefulset,certificate,snapshot,resources,kube,component,health,patch,template,imagevector}/**"
          deny:
            - { pkg: github.com/deploykit/deploykit/app, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/helm, desc: it is in a higher layer }
        below-gardener:
          files:
            - "${config-path}/{backupentry,sidecar,cronjob,job,rbac,secret,volume,statefulset,certificate,snapshot,resources,kube,component,health,patch,template,imagevector}/**"
          deny:
            - { pkg: github.com/deploykit/deploykit/gardener, desc: it is in a higher layer }
        below-components:
          files:
            - "${config-path}/{resources,kube,component,health,patch,template,imagevector}/**"
          deny:
            - { pkg: github.com/deploykit/deploykit/backupentry, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/sidecar, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/cronjob, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/job, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/rbac, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/secret, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/volume, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/statefulset, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/certificate, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/snapshot, desc: it is in a higher layer }
        below-resources:
          files:
            - "${config-path}/{kube,component,health,patch,template,imagevector}/**"
          deny:
            - { pkg: github.com/deploykit/deploykit/resources, desc: it is in a higher layer }
        below-kube:
          files:
            - "${config-path}/{component,health,patch,template,imagevector}/**"
          deny:
            - { pkg: github.com/deploykit/deploykit/kube, desc: it is in a higher layer }
        below-component:
          files:
            - "${config-path}/{health,patch,template,imagevector}/**"
          deny:
            - { pkg: github.com/deploykit/deploykit/component, desc: it is in a higher layer }

        # The engine's packages: each may import only those beside its name, and none imports kube.
        engine-object:
          files: ["${config-path}/internal/engine/object/*.go", "!$test"]
          list-mode: lax
          deny: &engine [{ pkg: github.com/deploykit/deploykit/kube, desc: see docs/architecture.md }]
        engine-connection:
          files: ["${config-path}/internal/engine/connection/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
        engine-redact:
          files: ["${config-path}/internal/engine/redact/*.go", "!$test"]
          list-mode: lax
          deny: *engine
        engine-revert:
          files: ["${config-path}/internal/engine/revert/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
        engine-cache:
          files: ["${config-path}/internal/engine/cache/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
        engine-ownership:
          files: ["${config-path}/internal/engine/ownership/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
        engine-permissions:
          files: ["${config-path}/internal/engine/permissions/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
        engine-apiclient:
          files: ["${config-path}/internal/engine/apiclient/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
            - github.com/deploykit/deploykit/internal/engine/cache
            - github.com/deploykit/deploykit/internal/engine/connection
        engine-dryrun:
          files: ["${config-path}/internal/engine/dryrun/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
            - github.com/deploykit/deploykit/internal/engine/apiclient
            - github.com/deploykit/deploykit/internal/engine/ownership
        engine-record:
          files: ["${config-path}/internal/engine/record/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
            - github.com/deploykit/deploykit/internal/engine/apiclient
            - github.com/deploykit/deploykit/internal/engine/ownership
        engine-apply:
          files: ["${config-path}/internal/engine/apply/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
            - github.com/deploykit/deploykit/internal/engine/apiclient
            - github.com/deploykit/deploykit/internal/engine/ownership
            - github.com/deploykit/deploykit/internal/engine/revert
        engine-inject:
          files: ["${config-path}/internal/engine/inject/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
            - github.com/deploykit/deploykit/internal/engine/apiclient
            - github.com/deploykit/deploykit/internal/engine/ownership
            - github.com/deploykit/deploykit/internal/engine/revert
        engine-prune:
          files: ["${config-path}/internal/engine/prune/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
            - github.com/deploykit/deploykit/internal/engine/apiclient
            - github.com/deploykit/deploykit/internal/engine/ownership
            - github.com/deploykit/deploykit/internal/engine/record
            - github.com/deploykit/deploykit/internal/engine/inject
            - github.com/deploykit/deploykit/internal/engine/revert
        engine-jobs:
          files: ["${config-path}/internal/engine/jobs/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
            - github.com/deploykit/deploykit/internal/engine/ownership
        engine-readiness:
          files: ["${config-path}/internal/engine/readiness/*.go", "!$test"]
          list-mode: lax
          deny: *engine
          allow:
            - github.com/deploykit/deploykit/internal/engine/object
            - github.com/deploykit/deploykit/internal/engine/apiclient
            - github.com/deploykit/deploykit/internal/engine/ownership
            - github.com/deploykit/deploykit/internal/engine/record
            - github.com/deploykit/deploykit/internal/engine/inject
            - github.com/deploykit/deploykit/internal/engine/prune

        no-client:
          files:
            - "${config-path}/{component,health,patch,template,imagevector}/**"
            - "!$test"
          deny:
            - { pkg: k8s.io/client-go, desc: talk with the API server belongs in kube }
            - { pkg: sigs.k8s.io/controller-runtime, desc: talk with the API server belongs in kube }

        # Only the users of these packages should have to link these modules.
        # test and examples/operators are modules of their own.
        gardener-types:
          files:
            - $all
            - "!${config-path}/{backupentry,gardener,test,examples/operators}/**"
            # It checks the rules against the real types, and no user links a test.
            - "!${config-path}/health/*_test.go"
          deny:
            - { pkg: github.com/gardener/, desc: only backupentry and gardener may import it }
        semver:
          files:
            - $all
            - "!${config-path}/{imagevector,test,examples/operators}/**"
          deny:
            - { pkg: github.com/Masterminds/semver, desc: only imagevector may import it }
        cel:
          files:
            - $all
            - "!${config-path}/health/cel/**"
          deny:
            - { pkg: cel.dev/, desc: only health/cel may import it }
        helm:
          files:
            - $all
            - "!${config-path}/helm/**"
          deny:
            - { pkg: helm.sh/, desc: only helm may import it }
            - { pkg: github.com/Masterminds/sprig, desc: only helm may import it }
        containerregistry:
          files:
            - $all
            - "!${config-path}/{app/oci,test,examples/operators}/**"
          deny:
            - { pkg: github.com/google/go-containerregistry, desc: only app/oci may import it }
