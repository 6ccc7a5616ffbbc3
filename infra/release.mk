# Archives of trawl for those who have no Go.
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
RELEASE_DIR := bin/release
# What the tests and the linter compare with the last release.
PINNED := localstack/test/e2e/testdata/release

.PHONY: release
release: ## Build archives for Linux and macOS, with checksums, in bin/release (VERSION=1.2.3, PLATFORMS=linux/amd64)
	@version=$${VERSION:-$$(git describe --tags --always --dirty 2>/dev/null || true)}; version=$${version#v}; \
	[[ $$version =~ ^[0-9A-Za-z][0-9A-Za-z.+-]*$$ ]] || \
		{ echo "Cannot release as \"$$version\": give a version such as VERSION=1.2.3." >&2; exit 2; }; \
	known=$$(go tool dist list); for platform in $(PLATFORMS); do \
		[[ $$platform =~ ^(linux|darwin)/ ]] && grep -qxF "$$platform" <<<"$$known" || \
			{ echo "Cannot release for \"$$platform\": PLATFORMS takes names such as linux/amd64 and darwin/arm64." >&2; exit 2; }; \
	done; \
	stage=$$(mktemp -d); trap 'rm -rf "$$stage"' EXIT; \
	for platform in $(PLATFORMS); do \
		name=trawl_$${version}_$${platform/\//_}; \
		echo "$(RELEASE_DIR)/$$name.tar.gz"; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build -trimpath \
			-ldflags "-s -w -X $$(go list -m)/shared/version.stamp=$$version" -o "$$stage/$$name/trawl" ./cmd/trawl; \
		cp -R README.md CHANGELOG.md docs "$$stage/$$name"; \
		chmod -R u=rwX,go=rX "$$stage/$$name"; \
		COPYFILE_DISABLE=1 tar -C "$$stage" --owner=0 --group=0 --numeric-owner -czf "$$stage/$$name.tar.gz" "$$name"; \
	done; \
	sum=$$(command -v sha256sum || echo shasum -a 256); \
	(cd "$$stage" && $$sum *.tar.gz > checksums.txt); \
	rm -rf $(RELEASE_DIR) && mkdir -p $(RELEASE_DIR) && mv "$$stage"/*.tar.gz "$$stage/checksums.txt" $(RELEASE_DIR)

.PHONY: pin-release
pin-release: .tools/buf-$(BUF_VERSION).stamp ## Keep this tree's API, migrations, examples and data as the release not to break (TRAWL=its binary)
	@infra/setup.sh postgres redis
	TRAWL_PIN="$$(realpath "$${TRAWL:?name the binary of the release}")" go test -count 1 -run '^TestPinRelease$$' ./localstack/test/e2e
	$(BUF) build shared/proto --exclude-source-info -o $(PINNED)/api.binpb.gz
	rm -rf $(PINNED)/examples && cp -R docs/examples $(PINNED)/examples
