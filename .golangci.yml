version: "2"
run:
  build-tags: [interop]
linters:
  enable: [depguard, misspell, unconvert, copyloopvar, errorlint, nolintlint]
  exclusions:
    presets: [std-error-handling]
  settings:
    # Imports point down the table in docs/architecture.md, never up.
    depguard:
      rules:
        cmd:
          files: ["**/cmd/shoal/**", "**/examples/**", "!$test"]
          deny:
            - {pkg: github.com/shoal-engine/shoal/adaptive, desc: use the public API}
            - {pkg: github.com/shoal-engine/shoal/cluster, desc: use the public API}
            - {pkg: github.com/shoal-engine/shoal/physical, desc: use the public API}
            - {pkg: github.com/shoal-engine/shoal/shuffle, desc: use the public API}
            - {pkg: github.com/shoal-engine/shoal/internal, desc: use the public API}
        below-dataframe:
          list-mode: lax
          files: ["${base-path}/adaptive/**", "${base-path}/cluster/**", "${base-path}/physical/**", "${base-path}/shuffle/**", "${base-path}/io/**", "${base-path}/internal/**", "!$test"]
          allow: [github.com/shoal-engine/shoal/dataframe/types]
          deny: [{pkg: github.com/shoal-engine/shoal/dataframe, desc: is a higher layer}]
        below-adaptive:
          files: ["${base-path}/cluster/**", "${base-path}/physical/**", "${base-path}/shuffle/**", "${base-path}/io/**", "${base-path}/internal/**", "!$test"]
          deny: [{pkg: github.com/shoal-engine/shoal/adaptive, desc: is a higher layer}]
        below-cluster:
          files: ["${base-path}/physical/**", "${base-path}/shuffle/**", "${base-path}/io/**", "${base-path}/internal/**", "!$test"]
          deny: [{pkg: github.com/shoal-engine/shoal/cluster, desc: is a higher layer}]
        below-physical:
          files: ["${base-path}/shuffle/**", "${base-path}/io/**", "${base-path}/internal/**", "!$test"]
          deny: [{pkg: github.com/shoal-engine/shoal/physical, desc: is a higher layer}]
        below-shuffle:
          files: ["${base-path}/io/**", "${base-path}/internal/**", "!$test"]
          deny: [{pkg: github.com/shoal-engine/shoal/shuffle, desc: is a higher layer}]
        below-io:
          files: ["${base-path}/internal/**", "!${base-path}/internal/testserver/**", "!$test"]
          deny: [{pkg: github.com/shoal-engine/shoal/io, desc: is a higher layer}]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
