package workflow_test

import (
	"encoding/json"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

func TestOnlySecretsThatASiteIsSentAreMaskedInRecords(t *testing.T) {
	t.Parallel()
	p := compile(t, `global_config: {proxy: {enabled: true, config: {url: "proxy.test:1", username: "${ENV.USER}", password: p}}}
steps: [{name: a, type: scrape, selectors: {self: p},
	config: {url: "${ENV.SEED}", headers: {X-Key: "${ENV.K}", X-Site: "${ENV.HOST}", X-Short: "${ENV.N}"}}}]`,
		config.Run{}, env{"SEED": origin + "/l", "HOST": "shop.test", "K": "s3cret-key", "N": "page", "USER": "crawler"})
	task, _ := first(t, p)
	y, err := p.Read(task, workflow.Answer{Text: []byte("<p>/echo?key=s3cret-key"), Plain: func() (string, string) {
		return "Key s3cret-key", "A crawler read the page https://shop.test/l with s3cret-key"
	}})
	require.NoError(t, err)
	assert.JSONEq(t, `{"self":"/echo?key=~ENV.K~"}`, y.Items[0].Metadata)
	assert.Equal(t, "Key ~ENV.K~", y.Items[0].Title)
	assert.Equal(t, "A crawler read the page https://shop.test/l with ~ENV.K~", y.Items[0].Content)
}

const echoing = `steps: [{name: a, type: crawl, method: api, config: {url: "https://shop.test/l?key=${ENV.K}",
	response: {data_path: items}, pagination: {type: cursor_based, cursor_path: next}}}]`

func TestASecretIsMaskedAsANumberAndAsAKey(t *testing.T) {
	t.Parallel()
	y, err := readFirst(t, compile(t, echoing, config.Run{}, env{"K": "123456"}), `{"items":[{"a":123456,"b":91234567,"c":{"123456":1}}]}`)
	require.NoError(t, err)
	assert.JSONEq(t, `{"a":"~ENV.K~","b":91234567,"c":{"~ENV.K~":1}}`, y.Items[0].Metadata)
}

func TestAConcealedBodyHoldsNoSecretAndReadsTheSame(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		secret := "Zq9" + rapid.StringMatching(`[a-z +/=&%é"<~]{3,8}`).Draw(t, "secret") + "X"
		next := rapid.SampledFrom([]string{"/l?after=1&key=" + url.QueryEscape(secret), "after-" + secret}).Draw(t, "next")
		body, err := json.Marshal(map[string]any{"items": []any{map[string]any{"note": "for " + secret}}, "next": next})
		require.NoError(t, err)
		p := compile(t, echoing, config.Run{}, env{"K": secret})
		task, _ := first(t, p)
		live, err := p.Read(task, answer(task.URL, string(body)))
		require.NoError(t, err)
		require.Len(t, live.Tasks, 1)
		require.JSONEq(t, `{"note":"for ~ENV.K~"}`, live.Items[0].Metadata)

		archived, names := p.ConcealBody(body)
		require.NotContains(t, string(archived), "Zq9")
		again, err := p.Read(task, answer(task.URL, string(p.RevealBody(archived, names))))
		require.NoError(t, err)
		require.Equal(t, live.Items, again.Items)
		require.Equal(t, live.Tasks, again.Tasks)
	})
}

func TestAPlaceholderThatASiteWroteIsNotRevealedFromTheArchive(t *testing.T) {
	t.Parallel()
	p := compile(t, echoing, config.Run{}, env{"K": "s3cret&key"})
	archived, names := p.ConcealBody([]byte("s3cret&amp;key ~ENV.K~"))
	assert.Equal(t, "~ENV.K.html~ %7EENV.K~", string(archived))
	assert.Equal(t, "s3cret&amp;key %7EENV.K~", string(p.RevealBody(archived, names)))
}
