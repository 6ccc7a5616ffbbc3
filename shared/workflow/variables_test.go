package workflow_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

func TestVariables(t *testing.T) {
	t.Parallel()
	const variables = `variables: {host: "https://shop.test", list: "${variables.host}/l?q=${variables.q}", q: "a b", n: 9007199254740993123,
		yes: true, api: {token: t}, both: "${variables.api.token}-${ENV.KEY}", mine: config, seed_url: "${ENV.UNSET}"}` + "\n"
	run := config.Run{
		SeedURL: origin + "/seed?a=%20", Metadata: map[string]any{"team": "x/y"},
		Variables: map[string]any{"mine": "job", "raw": "${ENV.KEY}"},
	}
	for address, want := range map[string]string{
		"${variables.seed_url}":                                             "/seed?a=%20",
		"${variables.list}&n=${variables.n}&y=${variables.yes}":             "/l?q=a%20b&n=9007199254740993123&y=true",
		"${variables.host}/${metadata.team}/${variables.mine}":              "/x%2Fy/job",
		"${variables.host}/?r=${variables.raw}":                             "/?r=%24%7BENV.KEY%7D",
		"${variables.host}/?o=${variables.api}&b=${variables.both}":         "/?o=%7B%22token%22%3A%22t%22%7D&b=t-s3cret%26key",
		`${variables.host}/?e=\${variables.q}&p=${pagination.current_page}`: "/?e=${variables.q}&p=1",
	} {
		p := compile(t, variables+`steps: [{name: a, type: scrape, config: {url: '`+address+`'}}]`, run, env{"KEY": "s3cret&key"})
		task, _ := first(t, p)
		assert.Equal(t, origin+want, p.Reveal(task.URL).String())
	}
}

func TestAVariableThatIsUnsetOrCircularIsAFault(t *testing.T) {
	t.Parallel()
	job := jobOf(t, oneStep("type: scrape", `headers: {A: "${variables.a}", B: "${ENV.B}", C: "${metadata.c}"}`), config.Run{SeedURL: origin})
	_, err := workflow.Compile(job, nil)
	for _, want := range []string{"steps[0].config.headers.A: ${variables.a} is not set", "trawl env set B", "${metadata.c} is not set"} {
		assert.ErrorContains(t, err, want)
	}
	job.Variables = map[string]any{"a": "${variables.b}", "b": "${variables.a}${ENV.A}", "unused": "${ENV.C}"}
	_, err = workflow.Compile(job, nil)
	assert.ErrorContains(t, err, "refers to itself")
	assert.Equal(t, []string{"A", "B"}, workflow.EnvNames(job))
}

func TestAnyValueArrivesIntactWhereverItLands(t *testing.T) {
	t.Parallel()
	job := jobOf(t, `steps:
	- {name: a, type: scrape, config: {url: "https://shop.test/x${variables.v}/end?q=${variables.v}&z=1", query_params: {r: "${variables.v}"},
			http_method: POST, headers: {X-V: "${variables.v}"}, body: {type: json, data: {whole: "${variables.v}", part: "<${variables.v}>", n: "${variables.n}"}}}}
	- {name: b, type: scrape, config: {url: "https://shop.test/", http_method: POST, body: {type: form, data: {v: "${variables.v}"}}}}`, config.Run{})
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.String(), rapid.StringMatching(`[ /?&#%+="\\\r\n${}.a]{1,9}`)).Draw(t, "value")
		job.JobVariables = map[string]any{"v": value, "n": json.Number("9007199254740993123")}
		p, err := workflow.Compile(job, nil)
		require.NoError(t, err)
		task, request := first(t, p)

		segments := strings.Split(task.URL.Path(), "/")
		require.Len(t, segments, 3)
		segment, err := url.PathUnescape(segments[1])
		require.NoError(t, err)
		require.Equal(t, "x"+value, segment)
		query, err := url.ParseQuery(task.URL.Query())
		require.NoError(t, err)
		require.Equal(t, url.Values{"q": {value}, "r": {value}, "z": {"1"}}, query)
		require.False(t, strings.ContainsAny(request.Private.Get("X-V"), "\r\n\x00"))
		var body struct {
			Whole, Part string
			N           int64
		}
		require.NoError(t, json.Unmarshal(request.Body, &body))
		require.Equal(t, []any{value, "<" + value + ">", int64(9007199254740993123)}, []any{body.Whole, body.Part, body.N})

		tasks, _ := p.Start()
		request, err = p.Request(tasks[1])
		require.NoError(t, err)
		require.Equal(t, url.Values{"v": {value}}.Encode(), string(request.Body))
	})
}

const keyed = `steps:
	- {name: list, type: crawl, method: api, config: {url: "https://shop.test/${ENV.KEY}/l", query_params: {key: "${ENV.KEY}"},
			http_method: POST, body: {type: json, data: {key: "${ENV.KEY}"}}, response: {data_path: items},
			pagination: {type: cursor_based, cursor_path: next}}}
	- {name: detail, type: scrape, input_from: list.detail_urls}`

func TestASecretReachesItsSiteAndIsNeverStored(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		secret := "Zq9" + rapid.StringMatching(`[a-z +/=&%é"~]{3,8}`).Draw(t, "secret") + "X"
		p := compile(t, keyed, config.Run{}, env{"KEY": secret})
		got := crawl(t, p, func(u weburl.URL, r workflow.Request) string {
			query, err := url.ParseQuery(u.Query())
			require.NoError(t, err)
			require.Equal(t, secret, query.Get("key"))
			if r.Body == nil || query.Has("after") {
				return `{"items":[]}`
			}
			echo := map[string]any{"url": origin + "/d?key=" + url.QueryEscape(secret), "note": "your key is " + secret}
			body, err := json.Marshal(map[string]any{"items": []any{echo}, "next": "?after=1"})
			require.NoError(t, err)
			return string(body)
		})
		require.Len(t, got.tasks, 3)
		stored := got.notes + got.warnings + p.Scrub("sent "+secret+" as "+url.PathEscape(secret))
		for _, task := range got.tasks {
			stored += fmt.Sprint(task.URL, task.Identity, string(task.Input))
		}
		require.NotContains(t, stored, "Zq9")
	})
}

func TestARotatedSecretKeepsTheTasks(t *testing.T) {
	t.Parallel()
	before, _ := first(t, compile(t, keyed, config.Run{}, env{"KEY": "first-key"}))
	after, _ := first(t, compile(t, keyed, config.Run{}, env{"KEY": "k2"}))
	assert.Equal(t, before, after)
}

func TestAShortSecretIsHiddenOnlyWhereTheConfigPutsIt(t *testing.T) {
	t.Parallel()
	p := compile(t, keyed, config.Run{}, env{"KEY": "10"})
	u := weburl.MustParse(origin + "/a10?page=10&key=10")
	assert.Equal(t, "/a10?page=10&key=~ENV.KEY~", p.Conceal(u).Target())
	assert.Equal(t, u, p.Reveal(p.Conceal(u)))
}

func TestASiteCannotChooseWhereASecretGoes(t *testing.T) {
	t.Parallel()
	p := compile(t, keyed, config.Run{}, env{"KEY": "s3cret-key"})
	y, err := readFirst(t, p, `{"items":[{"url":"/echo?x=~EN\tV.KEY~"},{"url":"https://other.test/?x=s3cret-key"}]}`)
	require.NoError(t, err)
	require.Len(t, y.Tasks, 2)
	for _, task := range y.Tasks {
		assert.NotContains(t, p.Reveal(task.URL).String(), "s3cret")
	}

	p = compile(t, keyed[:len(keyed)-1]+`, config: {http_method: POST, body: {type: form, data: {k: "${ENV.KEY}"}}}}`, config.Run{}, env{"KEY": "s3cret-key"})
	y, err = readFirst(t, p, `{"items":[{"url":"https://other.test/"}]}`)
	require.NoError(t, err)
	_, err = p.Request(y.Tasks[0])
	assert.ErrorContains(t, err, "https://other.test is not an origin that the config names")
}

func TestAWholeURLMayComeFromENV(t *testing.T) {
	t.Parallel()
	p := compile(t, "variables: {seed_url: '${ENV.SEED}'}\n"+oneStep("type: scrape", ""), config.Run{}, env{"SEED": origin + "/l?q=a"})
	task, _ := first(t, p)
	assert.Equal(t, origin+"/l?q=a", task.URL.String())
	assert.True(t, p.Configured(task.URL))
}
