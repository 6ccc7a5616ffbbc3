package workflow_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

func TestARunCannotSendAWebsitesCredentialsElsewhere(t *testing.T) {
	t.Parallel()
	const text = `global_config: {authentication: {type: bearer, token: t}}
steps:
	- {name: a, type: scrape, config: {url: "${variables.seed_url}"}}
	- {name: b, type: scrape, config: {url: "https://api.test/"}}`
	for _, c := range []struct {
		base, seed string
		want       bool
	}{
		{"", "https://other.test", true},
		{origin, "https://other.test", false},
		{origin, "https://api.test", true},
		{origin, "https://www.shop.test", true},
		{origin, "http://shop.test", false},
		{origin, "https://shop.test:8443", false},
		{"http://www.shop.test", origin, true},
	} {
		for _, run := range []config.Run{{SeedURL: c.seed}, {Variables: map[string]any{"seed_url": c.seed}}} {
			run.BaseURL = c.base
			p := compile(t, text, run, nil)
			task, _ := first(t, p)
			assert.Equal(t, c.want, p.Configured(task.URL), c)
			read, err := readFirst(t, p, "<p>a")
			require.NoError(t, err)
			refused, _ := p.Missed(task, http.StatusUnauthorized)
			for _, warning := range []string{read.Warning, refused.Warning} {
				if c.want {
					assert.NotContains(t, warning, "withheld")
				} else {
					assert.Contains(t, warning, "withheld from "+c.seed)
				}
			}
		}
	}
	spider := compile(t, "base_url: "+origin, config.Run{SeedURL: "https://other.test"}, nil)
	assert.False(t, spider.Configured(weburl.MustParse("https://other.test")))
}

func TestASignInOnAnotherOriginGetsOnlyItsOwnSecrets(t *testing.T) {
	t.Parallel()
	text := "variables: {id: 'https://id.test'}\n" + oneStep("type: scrape",
		`headers: {X-Key: "${ENV.OTHER}"}, authentication: {type: bearer, refresh_endpoint: "${variables.id}/in?key=${ENV.K}"}`)
	secrets, run := env{"K": "s3cret-key", "OTHER": "other-key"}, config.Run{BaseURL: origin, SeedURL: origin}
	p := compile(t, text, run, secrets)
	_, request := first(t, p)
	stored := p.Conceal(request.Auth.SignIn.URL)
	assert.Equal(t, "/in?key=~ENV.K~", stored.Target())
	assert.Equal(t, "/in?key=s3cret-key", p.Reveal(stored).Target())
	assert.False(t, p.Configured(stored))
	assert.Equal(t, "/?k=~ENV.OTHER~", p.Reveal(weburl.MustParse("https://id.test/?k=~ENV.OTHER~")).Target())

	run.Variables = map[string]any{"id": "https://other.test"}
	_, err := workflow.Compile(jobOf(t, text, run), secrets)
	assert.ErrorContains(t, err, "only the job's variables name https://other.test")
}
