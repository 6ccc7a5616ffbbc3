version: "2"

run:
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - misspell # with no locale, both British and American spelling pass
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign

  exclusions:
    presets:
      - std-error-handling # Close, Flush, Remove and printing
    rules:
      - path: _test\.go
        linters: [bodyclose, unparam]
      - path: obstacle/(botwording|walls_test)\.go # in many languages
        linters: [misspell]

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    # Which component may import which. In lax mode the longest matching prefix decides,
    # so each rule denies the whole module and then names what is allowed.
    depguard:
      rules:
        shared:
          list-mode: lax
          files: ["${base-path}/shared/**"]
          deny:
            - pkg: github.com/trawl/trawl/
              desc: shared imports no other component
          allow:
            - github.com/trawl/trawl/shared
            - github.com/trawl/trawl/localstack/test/servertest
        frontier:
          list-mode: lax
          files: ["${base-path}/frontier/**"]
          deny:
            - pkg: github.com/trawl/trawl/
              desc: frontier imports only shared
          allow:
            - github.com/trawl/trawl/frontier
            - github.com/trawl/trawl/shared
            - github.com/trawl/trawl/localstack/test/servertest
        functions:
          list-mode: lax
          files: ["${base-path}/functions/**"]
          deny:
            - pkg: github.com/trawl/trawl/
              desc: functions imports only frontier and shared
          allow:
            - github.com/trawl/trawl/functions
            - github.com/trawl/trawl/frontier
            - github.com/trawl/trawl/shared
            - github.com/trawl/trawl/localstack/test/servertest
        fleet:
          list-mode: lax
          files: ["${base-path}/fleet/**"]
          deny:
            - pkg: github.com/trawl/trawl/
              desc: fleet imports only functions, frontier and shared
          allow:
            - github.com/trawl/trawl/fleet
            - github.com/trawl/trawl/functions
            - github.com/trawl/trawl/frontier
            - github.com/trawl/trawl/shared
            - github.com/trawl/trawl/localstack/test/servertest
        controlplane:
          list-mode: lax
          files: ["${base-path}/controlplane/**"]
          deny:
            - pkg: github.com/trawl/trawl/
              desc: controlplane imports only frontier and shared
          allow:
            - github.com/trawl/trawl/controlplane
            - github.com/trawl/trawl/frontier
            - github.com/trawl/trawl/shared
            - github.com/trawl/trawl/localstack/test/servertest
        localstack:
          list-mode: lax
          files: ["${base-path}/localstack/**"]
          deny:
            - pkg: github.com/trawl/trawl/cmd
              desc: nothing imports the command
        product:
          list-mode: lax
          files: ["$all", "!$test", "!${base-path}/localstack/test/servertest/**"]
          deny:
            - pkg: github.com/trawl/trawl/localstack/test/servertest
              desc: only tests import servertest
