package launch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/secrets"
)

const seeded = `
base_url: https://shop.example/base
steps: [{name: a, type: scrape, config: {url: "${variables.seed_url}"}}]
`

func TestTheBaseURLIsTheSeedOfLastResort(t *testing.T) {
	t.Parallel()
	launcher := launch.Launcher{Secrets: secrets.New(nil, "")}
	for want, req := range map[string]launch.Request{
		"base":   {Config: seeded},
		"config": {Config: seeded + "variables: {seed_url: 'https://shop.example/config'}"},
		"job":    {Config: seeded, Options: launch.Options{Variables: `{"seed_url": "https://shop.example/job"}`}},
		"seed":   {Config: seeded, SeedURL: "shop.example/seed"},
		"both":   {Config: seeded, SeedURL: "shop.example/both", Options: launch.Options{Variables: `{"seed_url": "https://shop.example/both"}`}},
	} {
		job, err := launcher.Prepare(t.Context(), req)
		require.NoError(t, err, want)
		assert.Equal(t, "https://shop.example/"+want, job.Start[0].URL.String())
	}
}

func TestAFaultsPathSaysWhetherTheConfigOrTheRequestHasIt(t *testing.T) {
	t.Parallel()
	launcher := launch.Launcher{Secrets: secrets.New(nil, "")}
	global := func(text string) launch.Options { return launch.Options{Options: config.Options{Global: text}} }
	const unset = `{"headers": {"A": "${variables.unset}"}}`
	for want, req := range map[string]launch.Request{
		"config.steps[0].config.url":       {Config: `steps: [{name: a, type: scrape, config: {url: "${variables.unset}"}}]`},
		"config.base_url":                  {Config: "{}"},
		"config.global_config.headers.A":   {Config: seeded + "global_config: " + unset, Options: global(`{"headers": {"B": "b"}}`)},
		"global_config.headers.A":          {Config: seeded, Options: global(unset)},
		"global_config.retry.max_attempts": {Config: seeded, Options: global(`{"retry": {"max_attempts": 0}}`)},
		"seed_url":                         {Config: "urls: [https://shop.example]", SeedURL: "shop.example"},
		"variables.seed_url":               {Config: seeded, SeedURL: "shop.example/a", Options: launch.Options{Variables: `{"seed_url": "https://shop.example/b"}`}},
	} {
		_, err := launcher.Prepare(t.Context(), req)
		var faults fault.List
		require.ErrorAs(t, err, &faults, want)
		assert.Equal(t, want, faults[0].Path)
	}
}
