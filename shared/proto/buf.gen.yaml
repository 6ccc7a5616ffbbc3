# `make generate` runs this from the repository's root, with the pinned plugins on PATH.
version: v2
clean: true
inputs:
  - directory: shared/proto
plugins:
  - local: protoc-gen-go
    out: shared/gen
    opt: paths=source_relative
  - local: protoc-gen-connect-go
    out: shared/gen
    opt:
      - paths=source_relative
      - simple
