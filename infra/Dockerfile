# Two images of one binary: `trawl` for every role but the fleet, and `browser` for the fleet.
FROM golang:1.26.8-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN --mount=type=cache,target=/go/pkg/mod go mod download
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 go build -trimpath -tags disable_grpc_modules -gcflags all=-dwarf=false -ldflags '-s -w' -o /trawl ./cmd/trawl

FROM node:22.20.0-bookworm-slim AS browser
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates chromium-headless-shell fonts-liberation fonts-noto-core tini \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /trawl /usr/local/bin/trawl
RUN trawl install-browser
USER 1000:1000
# tini reaps the processes that a crashed Chromium leaves behind.
ENTRYPOINT ["tini", "--", "trawl"]
CMD ["fleet"]

FROM alpine:3.22.2 AS trawl
RUN apk add --no-cache tzdata
COPY --from=build /trawl /usr/local/bin/trawl
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["trawl"]
CMD ["controlplane", "--listen", "0.0.0.0:8080"]
