package workflow_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

func TestCredentialsAreKeptApartFromPublicHeaders(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		global, step string
		want         http.Header
	}{
		{"", `headers: {authorization: "Bearer ${ENV.T}"}, authentication: {type: bearer, token_field: "${ENV.T}"}`, http.Header{"Authorization": {"Bearer t0ken-1"}}},
		{"authentication: {type: bearer, token: a}", `headers: {Authorization: "Token b"}`, http.Header{"Authorization": {"Token b"}}},
		{"authentication: {type: basic, config: {username: u, password: '${ENV.T}'}}", "", http.Header{"Authorization": {"Basic dTp0MGtlbi0x"}}},
		{"cookies: {a: '1'}", "headers: {X-Key: k}, authentication: {type: session, session_config: {cookies: {b: '${ENV.T}'}}}",
			http.Header{"Cookie": {"a=1; b=t0ken-1"}, "X-Key": {"k"}}},
	} {
		text := "global_config: {headers: {User-Agent: bot, Accept-Language: en}, " + c.global + "}\n" + oneStep("type: scrape", c.step)
		p := compile(t, text, config.Run{SeedURL: origin}, env{"T": "t0ken-1"})
		_, request := first(t, p)
		assert.Equal(t, c.want, request.Private)
		assert.Equal(t, http.Header{"User-Agent": {"bot"}, "Accept-Language": {"en"}}, request.Header)
		assert.Nil(t, request.Auth)
		assert.NotRegexp(t, "t0ken|dTp0", p.Scrub(request.Private.Get("Authorization")+request.Private.Get("Cookie")))
	}
}

func TestSigningIn(t *testing.T) {
	t.Parallel()
	auth := func(block string) *workflow.Auth {
		_, request := first(t, compile(t, oneStep("type: scrape", "authentication: "+block), config.Run{SeedURL: origin}, env{"S": "a&b"}))
		require.NotNil(t, request.Auth)
		return request.Auth
	}
	in := weburl.MustParse("https://id.test/in")
	assert.Equal(t, &workflow.Auth{SignIn: workflow.SignIn{URL: in, ContentType: "application/x-www-form-urlencoded", Body: []byte("p=a%26b")}},
		auth(`{type: session, session_config: {login_url: "https://id.test/in", body: {type: form, data: {p: "${ENV.S}"}}}}`))

	refresh := auth(`{type: bearer, refresh_endpoint: "https://id.test/in", refresh_token: "${ENV.S}"}`)
	assert.Equal(t, workflow.SignIn{URL: in, ContentType: "application/json", Body: []byte(`{"refresh_token":"a&b"}`)}, refresh.SignIn)
	token, err := refresh.Token([]byte(`{"access_token":"new"}`))
	require.NoError(t, err)
	assert.Equal(t, "new", token)
	_, err = refresh.Token([]byte(`{"error":"no"}`))
	assert.ErrorContains(t, err, "token_path")
}

func TestOnlyOriginsThatTheConfigNamesAreConfigured(t *testing.T) {
	t.Parallel()
	p := compile(t, `base_url: https://base.test
global_config: {proxy: {enabled: true, config: {url: "proxy.test:3128", username: u, password: "${ENV.P}"}}}
steps:
	- {name: a, type: crawl, method: api, config: {url: "${variables.seed_url}", timeout: 7, error_handling: {retry_on_status: [503]}}}
	- {name: b, type: scrape, input_from: a.detail_urls, config: {url: "https://api.test/${input.id}"}}
	- {name: c, type: scrape, input_from: a.detail_urls, config: {url: "https://${input.shop}.mall.test/"}}`, config.Run{SeedURL: origin}, env{"P": "p@ss"})
	assert.Equal(t, []string{"api.test", "base.test", "proxy.test", "shop.test"}, p.Hostnames())
	for address, want := range map[string]bool{
		origin: false, "https://api.test": true, "https://base.test": true,
		"http://shop.test": false, "https://shop.test:8443": false, "https://a.mall.test": false, "http://proxy.test:3128": false,
	} {
		assert.Equal(t, want, p.Configured(weburl.MustParse(address)), address)
	}
	_, request := first(t, p)
	assert.Equal(t, "http://u:p%40ss@proxy.test:3128", request.Proxy.String())
	assert.Equal(t, 7*time.Second, request.Timeout)
	assert.Equal(t, []int{503}, request.RetryOn)
}

func TestAListsCredentialsNeedABaseURL(t *testing.T) {
	t.Parallel()
	job := config.NewList()
	job.Global.Cookies = map[string]string{"a": "1"}
	_, err := workflow.Compile(&job, nil)
	require.ErrorContains(t, err, "set base_url")

	job.BaseURL = origin
	p, err := workflow.Compile(&job, nil)
	require.NoError(t, err)
	request, err := p.Request(workflow.Task{URL: weburl.MustParse(origin)})
	require.NoError(t, err)
	assert.Equal(t, http.MethodGet, request.Method)
	assert.Equal(t, "a=1", request.Private.Get("Cookie"))
}
