# Functions on Cloud Run and Lambda: the zip, the tests on emulators, and the checks of infra/terraform.
LAMBDA_RIE_VERSION := v0.0.0-20261030222936-bef5c4ba774d
TOFU_PACKAGES := opentofu=1.11.5 terraform-provider-google=7.33.0 terraform-provider-aws=6.46.0 terraform-provider-random=3.9.0
TOFU_STAMP := .tools/tofu-$(firstword $(shell echo $(TOFU_PACKAGES) | cksum)).stamp
TOFU_DIR := $(CURDIR)/.tools/tofu
# These tags replace the one in GOFLAGS.
BUILD_LAMBDA := CGO_ENABLED=0 go build -trimpath -buildvcs=false -tags disable_grpc_modules,lambda.norpc,timetzdata

.PHONY: lambda
lambda: ## Build bin/trawl-lambda.zip, for Lambda's provided.al2023 runtime on arm64
	@command -v zip >/dev/null || { echo "Install zip." >&2; exit 1; }
	GOOS=linux GOARCH=arm64 $(BUILD_LAMBDA) -o bin/lambda/bootstrap ./cmd/trawl-lambda
	@# With a fixed time the same code gives the same zip, which Terraform then leaves alone.
	TZ=UTC touch -t 198001010000 bin/lambda/bootstrap
	rm -f bin/trawl-lambda.zip && TZ=UTC zip -qjX bin/trawl-lambda.zip bin/lambda/bootstrap

.PHONY: test-serverless
test-serverless: .tools/lambda-rie-$(LAMBDA_RIE_VERSION).stamp ## Crawl by push, on Google's Pub/Sub emulator and Lambda's (needs Java and the Cloud SDK's emulator)
	@infra/setup.sh postgres redis
	go build -o bin/trawl-lambda ./cmd/trawl-lambda
	TRAWL_LAMBDA_RIE="$(CURDIR)/.tools/bin/aws-lambda-rie" TRAWL_LAMBDA_BOOTSTRAP="$(CURDIR)/bin/trawl-lambda" \
		go test -count 1 -v -run 'Push' ./localstack/test/e2e

# It works on a copy, so that no lock file for these local providers is left in the tree.
.PHONY: check-terraform
check-terraform: $(TOFU_STAMP) ## Check the format of infra/terraform, and validate it for both clouds
	"$(TOFU_DIR)/bin/tofu" fmt -check -diff -recursive infra/terraform
	@copy=$$(mktemp -d); trap 'rm -rf "$$copy"' EXIT; \
	tar -C infra/terraform -cf - --exclude '.terraform*' --exclude '*.tfstate*' --exclude '*.tfvars' --exclude 'backend.tf' . | tar -C "$$copy" -xf -; \
	for cloud in cloudrun lambda; do \
		echo "infra/terraform/$$cloud"; \
		"$(TOFU_DIR)/bin/tofu" -chdir="$$copy/$$cloud" init -backend=false -plugin-dir="$(TOFU_DIR)/mirror" >/dev/null; \
		"$(TOFU_DIR)/bin/tofu" -chdir="$$copy/$$cloud" validate; \
	done

.tools/lambda-rie-$(LAMBDA_RIE_VERSION).stamp:
	@mkdir -p .tools/bin && rm -f .tools/lambda-rie-*.stamp
	GOBIN="$(CURDIR)/.tools/bin" go install github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@$(LAMBDA_RIE_VERSION)
	@touch $@

$(TOFU_STAMP):
	@command -v micromamba >/dev/null || { echo "Install micromamba, to fetch OpenTofu and its providers." >&2; exit 1; }
	@mkdir -p .tools && rm -rf .tools/tofu .tools/tofu-*.stamp
	micromamba create -qy -p "$(TOFU_DIR)" -c conda-forge $(TOFU_PACKAGES)
	@# The providers are filed under Terraform's registry, and OpenTofu looks under its own.
	registry=$$("$(TOFU_DIR)/bin/tofu" -chdir=infra/terraform/service providers | sed -nE 's|.*provider\[([^/]+)/.*|\1|p'); \
	mkdir "$(TOFU_DIR)/mirror" && mv "$(TOFU_DIR)"/plugins/* "$(TOFU_DIR)/mirror/$${registry:?}"
	@touch $@
