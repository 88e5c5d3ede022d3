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
        # The layers: imports point down or along a layer, never up. In lax mode, what `allow` names is exempt
        # from `deny`. Within one list, no entry may be a prefix of another: depguard would miss the shorter one.
        library:
          files: [$all, "!${config-path}/{cmd,examples,test}/**"]
          deny:
            - { pkg: github.com/deploykit/deploykit/examples, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/test, desc: it is in a higher layer }
            - { pkg: github.com/spf13/cobra, desc: only the command may import it }
        public-api-only:
          files: ["${config-path}/cmd/**", "!$test"]
          deny: [{ pkg: github.com/deploykit/deploykit/internal, desc: the command shows that the public API is enough }]
        independent-judge:
          files: ["${config-path}/deploytest/{internal,operatortest}/**", "!$test"]
          deny: [{ pkg: github.com/deploykit/deploykit/internal, desc: one mistake must not hide in both the engine and its judge }]
        below-deploytest:
          files: [$all, "!$test", "!${config-path}/{deploytest,examples,test,internal/tests}/**"]
          deny: [{ pkg: github.com/deploykit/deploykit/deploytest, desc: only tests may import it }]
        below-reconciler:
          files: [$all, "!${config-path}/{cmd,deploytest,examples,test,internal/tests,reconciler}/**"]
          deny: [{ pkg: github.com/deploykit/deploykit/reconciler, desc: it is in a higher layer }]
        components:
          files: ["${config-path}/{backupentry,certificate,cronjob,gardener,job,rbac,secret,sidecar,snapshot,statefulset,volume}/**"]
          deny:
            - { pkg: github.com/deploykit/deploykit/app, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/helm, desc: it is in a higher layer }
        below-gardener:
          files: ["${config-path}/{backupentry,certificate,cronjob,job,rbac,secret,sidecar,snapshot,statefulset,volume}/**"]
          deny: [{ pkg: github.com/deploykit/deploykit/gardener, desc: it is in a higher layer }]
        below-components:
          files: ["${config-path}/{resources,kube,internal/engine,component,health,patch,template,imagevector}/**"]
          list-mode: lax
          deny: [{ pkg: github.com/deploykit/deploykit/, desc: it is in a higher layer }]
          allow:
            - github.com/deploykit/deploykit/component
            - github.com/deploykit/deploykit/deploytest
            - github.com/deploykit/deploykit/health
            - github.com/deploykit/deploykit/imagevector
            - github.com/deploykit/deploykit/internal/
            - github.com/deploykit/deploykit/kube
            - github.com/deploykit/deploykit/patch
            - github.com/deploykit/deploykit/resources
            - github.com/deploykit/deploykit/template
        below-kube:
          files: ["${config-path}/{internal/engine,component,health,patch,template,imagevector}/**"]
          deny:
            - { pkg: github.com/deploykit/deploykit/kube, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/resources, desc: it is in a higher layer }
            - { pkg: github.com/deploykit/deploykit/internal/annotated, desc: it imports kube }
            - { pkg: github.com/deploykit/deploykit/internal/policies, desc: it imports kube }
        below-component:
          files: ["${config-path}/{health,patch,template,imagevector}/**"]
          deny: [{ pkg: github.com/deploykit/deploykit/component, desc: it is in a higher layer }]

        # The engine has features, then scope, and then all other packages.
        below-features:
          files: ["${config-path}/internal/engine/**", "!$test", "!${config-path}/internal/engine/{hibernation,hooks,mutators,recordops,recreate,restart,runs,schedules,stop,targets}/**"]
          deny:
            - { pkg: github.com/deploykit/deploykit/internal/engine/hibernation, desc: it is a feature }
            - { pkg: github.com/deploykit/deploykit/internal/engine/hooks, desc: it is a feature }
            - { pkg: github.com/deploykit/deploykit/internal/engine/mutators, desc: it is a feature }
            - { pkg: github.com/deploykit/deploykit/internal/engine/recordops, desc: it is a feature }
            - { pkg: github.com/deploykit/deploykit/internal/engine/recreate, desc: it is a feature }
            - { pkg: github.com/deploykit/deploykit/internal/engine/restart, desc: it is a feature }
            - { pkg: github.com/deploykit/deploykit/internal/engine/runs, desc: it is a feature }
            - { pkg: github.com/deploykit/deploykit/internal/engine/schedules, desc: it is a feature }
            - { pkg: github.com/deploykit/deploykit/internal/engine/stop, desc: it is a feature }
            - { pkg: github.com/deploykit/deploykit/internal/engine/targets, desc: it is a feature }
            - { pkg: github.com/deploykit/deploykit/internal/engine/scope, desc: only features may import it }
        no-client:
          files: ["${config-path}/{internal/engine/wanted,component,health,patch,template,imagevector}/**", "!$test"]
          deny:
            - { pkg: k8s.io/client-go, desc: this package sends no request }
            - { pkg: sigs.k8s.io/controller-runtime, desc: this package sends no request }
            - { pkg: github.com/deploykit/deploykit/internal/engine/apiclient, desc: this package sends no request }
            - { pkg: github.com/deploykit/deploykit/internal/engine/cache, desc: this package sends no request }
            - { pkg: github.com/deploykit/deploykit/internal/engine/cluster, desc: this package sends no request }
            - { pkg: github.com/deploykit/deploykit/internal/engine/connection, desc: this package sends no request }
            - { pkg: github.com/deploykit/deploykit/internal/engine/reads, desc: this package sends no request }

        # Only the users of these packages should have to link these modules.
        # test and examples/operators are modules of their own.
        gardener-types:
          files:
            - $all
            - "!${config-path}/{backupentry,gardener,internal/shootstate,test,examples/operators}/**"
            # It checks the rules against the real types, and no user links a test.
            - "!${config-path}/health/*_test.go"
            # A provider's actuator is written against them.
            - "!${config-path}/internal/tests/formats/*_test.go"
            # The manual's snippet is for Gardener's own code.
            - "!${config-path}/internal/tests/docs/gardener_test.go"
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
            - "!${config-path}/test/bench/**"
          deny:
            - { pkg: helm.sh/, desc: only helm may import it }
            - { pkg: github.com/Masterminds/sprig, desc: only helm may import it }
        containerregistry:
          files:
            - $all
            - "!${config-path}/{app/oci,source/oci,test,examples/operators}/**"
          deny:
            - { pkg: github.com/google/go-containerregistry, desc: only app/oci and source/oci may import it }
            - { pkg: github.com/deploykit/deploykit/source/oci, desc: it would link go-containerregistry; take a kube.Source }
