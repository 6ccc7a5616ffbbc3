package launch_test

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/secrets"
)

func TestAnAgentsConfigCanSlowItsPaceButNotQuickenIt(t *testing.T) {
	t.Parallel()
	launcher := launch.Launcher{Secrets: secrets.New(nil, "")}
	usual := config.RateLimit{RequestsPerSecond: 2, ConcurrentPages: 5, Burst: 1}
	for asked, want := range map[string]config.RateLimit{
		"{requests_per_second: 0}":                                     usual,
		"{requests_per_second: 500, concurrent_pages: 99, burst: 100}": usual,
		"{requests_per_second: 0.5, concurrent_pages: 1}":              {RequestsPerSecond: 0.5, ConcurrentPages: 1, Burst: 1},
	} {
		req := launch.Request{Config: seeded + "global_config: {rate_limit: " + asked + "}"}
		job, err := launcher.Prepare(auth.WithCaller(t.Context(), auth.Local.AsAgent()), req)
		require.NoError(t, err, asked)
		assert.Equal(t, want, job.Config.Global.RateLimit, asked)

		job, err = launcher.Prepare(auth.WithCaller(t.Context(), auth.Local), req)
		require.NoError(t, err, asked)
		assert.NotEqual(t, usual, job.Config.Global.RateLimit, "a person's %s", asked)
	}
}

func TestAnAgentNeitherRedirectsAWebsiteNorMakesOne(t *testing.T) {
	t.Parallel()
	launcher, site := launch.Launcher{Secrets: secrets.New(nil, "")}, new(uuid.New())
	const hub = `
base_url: https://hub.example/
steps: [{name: a, type: scrape, selectors: {brand: h1}}]
discovery: {type: hub, product_type: tea}`
	for name, req := range map[string]launch.Request{
		"seed":      {Website: site, SeedURL: "https://elsewhere.example"},
		"config":    {Website: site, Config: seeded},
		"variables": {Website: site, Options: launch.Options{Variables: `{"host": "elsewhere.example"}`}},
		"metadata":  {Website: site, Options: launch.Options{Metadata: `{"host": "elsewhere.example"}`}},
		"global":    {Website: site, Options: launch.Options{Options: config.Options{Global: `{"tls": {"insecure_skip_verify": true}}`}}},
		"source":    {Target: &config.Target{Source: &config.Source{}}},
		"discovery": {Config: hub},
	} {
		_, err := launcher.Prepare(auth.WithCaller(t.Context(), auth.Local.AsAgent()), req)
		assert.ErrorAs(t, err, new(*auth.ForbiddenError), name)
	}
}
