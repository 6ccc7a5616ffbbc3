# Seeded faults against the split stack. docs/internals/faults.md describes both targets.
CHAOS := TRAWL_CHAOS_SEED="$(SEED)" TRAWL_CHAOS_SEEDS="$(SEEDS)" go test -vet=off -count 1 -timeout 0 -v -run '^TestChaos$$' ./localstack/test/e2e
CHAOS_MUTATED := frontier/internal/ledger/commit.go

.PHONY: chaos
chaos: browser ## Run four jobs and a website through random faults, and check what they leave (SEEDS=50, or SEED=n for one)
	@infra/setup.sh postgres redis
	@$(CHAOS) | grep --line-buffered -vE '^=== |^ {8,}--- PASS'

# The mutant commits whatever a worker reports, without asking whether it holds the lease.
.PHONY: chaos-mutant
chaos-mutant: browser ## Take out the test of a lease's token, and succeed only if chaos then fails
	@infra/setup.sh postgres redis
	@work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; \
	sed -e 's/AND token = $$3 FOR UPDATE/AND $$3::uuid IS NOT NULL FOR UPDATE/' \
		-e 's/return nil, nil, ErrLeaseLost/leased = pg.Column(results, func(r Result) int64 { return r.Task })/' \
		$(CHAOS_MUTATED) > "$$work/mutant.go"; \
	[ "$$(diff $(CHAOS_MUTATED) "$$work/mutant.go" | grep -c '^>')" = 2 ] || \
		{ echo "The mutation no longer applies to $(CHAOS_MUTATED): bring infra/chaos.mk up to date." >&2; exit 1; }; \
	printf '{"Replace": {"%s": "%s"}}' "$(CURDIR)/$(CHAOS_MUTATED)" "$$work/mutant.go" > "$$work/overlay.json"; \
	GOFLAGS="$$(go env GOFLAGS) -overlay=$$work/overlay.json" $(CHAOS) > "$$work/log" 2>&1 || true; \
	if grep -E -- '--- FAIL: TestChaos/seed_[0-9]+/checks/[a-z]+/(ends|counters|records) ' "$$work/log"; then \
		grep -E '^\s+(Error|Messages):' "$$work/log" | cut -c 1-160 | sed -n 1,20p; echo "Chaos caught the mutant."; \
	else cat "$$work/log"; echo "No job was seen to hang or to have wrong counters or records, so chaos did not catch the mutant." >&2; exit 1; fi
