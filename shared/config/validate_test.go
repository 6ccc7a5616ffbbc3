package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/fault"
)

// These write a config around the keys under test.

func step(keys string) string { return "steps: [{name: a, type: crawl, " + keys + "}]" }

func request(keys string) string { return step("config: {" + keys + "}") }

func api(keys string) string { return step("method: api, config: {" + keys + "}") }

func browser(keys string) string { return step("method: browser, config: {" + keys + "}") }

func global(keys string) string { return "global_config: {" + keys + "}" }

func pair(first, second string) string {
	return "steps: [{name: a, type: crawl, " + first + "}, {name: b, type: scrape, input_from: a, " + second + "}]"
}

const link = "selectors: {url: a, price: b}"

var faulty = []struct{ text, path, message string }{
	{`discovery: {type: products, search_frequency_hours: 2}`, "discovery.search_frequency_hours", "is for keywords"},
	{`discovery: {type: products, keywords: [a, " "]}`, "discovery.keywords[1]", "is empty"},
	{`discovery: {type: products, keywords: [a], exclude_domains: ["https://a.example/b"]}`, "discovery.exclude_domains[0]", "a domain like"},
	{browser(`actions: [{type: wait, selector: "> td"}]`), "steps[0].config.actions[0].selector", "a browser refuses"},
	{`discovery: {type: hub}`, "discovery.type", `a field named "brand"`},
	{`extractor: {type: llm}`, "extractor.schema", "is required"},
	{`extractor: {type: llm, schema: {type: object, properties: {a: {$ref: "file:///schema.json"}}}}`, "extractor.schema", "not a valid JSON Schema"},
	{`extractor: {type: service, model: m}`, "extractor.model", `is for the type "llm"`},
	{"name: a\nname: b", "name", "twice, on lines 1 and 2"},
	{"steps:\n- name: a\n  type: scrape\n  selectors:\n    title: div #main", "steps[0].selectors.title", "as a comment"},
	{"steps:\n- name: a\n  type: scrape\n  selectors:\n    title: #main\n    body: p", "steps[0].selectors.title", "as a comment"},
	{`variables: {a: ["\0"]}`, "variables.a[0]", "NUL"},
	{`{"variables": {"a": 1e99999}}`, "variables.a", "out of range"},
	{"base_url: ftp://a.test", "base_url", "ftp"},
	{`base_url: "https://${ENV.HOST}"`, "base_url", "not filled in here"},
	{"urls: []", "urls", "is empty"},
	{"urls: [a.test, null]", "urls[1]", "is empty"},
	{"urls: [a.test]\nspider: {subtree: true}", "spider", "not both"},
	{"spider: {include: [blog]}", "spider.include[0]", "would match nothing"},
	{"spider: {max_pages: 0}", "spider.max_pages", "must be from 1"},
	{"dedup_ttl: 1d", "dedup_ttl", "is for steps"},
	{"documents: true\n" + step(""), "documents", "a field named"},

	{"schedule: {cron: 61 * * * *}", "schedule.cron", "61"},
	{"schedule: {cron: 1 * * * *, timezone: Mars/Base}", "schedule.timezone", "no time zone"},
	{"schedule: {cron: 1 * * * *, every: 1d}", "schedule.every", "not both"},
	{"schedule: {type: recurring}", "schedule.cron", "needs cron"},
	{"schedule: {type: once, every: 1d}", "schedule.every", "runs once"},
	{"schedule: {every: 1M}", "schedule.every", "length of time"},
	{"schedule: {every: 1d, timezone: UTC}", "schedule.timezone", "is for cron"},
	{"schedule: {every: 1d, at: 2030-01-01T00:00:00Z}", "schedule.at", "once"},

	{`variables: {a: "${variables.b.c}", b: {c: "${variables.a}"}}`, "variables.a", "a → b.c → a"},
	{`variables: {a: "${input.url}"}`, "variables.a", "has no value here"},
	{global(`headers: {A: "${pagination.current_page}"}`), "global_config.headers.A", "has no value here"},
	{request(`url: "${variable.x}"`), "steps[0].config.url", `did you mean "variables"?`},
	{request(`url: "${variables.x"`), "steps[0].config.url", `has no "}"`},
	{request(`url: "${input.url}"`), "steps[0].config.url", "needs input_from"},
	{request(`url: "/${pagination.curent_page}"`), "steps[0].config.url", `did you mean "current_page"?`},
	{request(`timeout: "${ENV.T}"`), "steps[0].config.timeout", "has no value here"},
	{request(`form: {fields: {a: {b: c}}}`), "steps[0].config.form.fields.a", "a list of those"},
	{request(`form: {submit: "a["}`), "steps[0].config.form.submit", ""},
	{request(`form: {}, http_method: PUT`), "steps[0].config.http_method", "with a form"},
	{request(`pagination: {type: link_header, selector: a}`), "steps[0].config.pagination.selector", "Link header"},
	{request(`query_params: {"${variables.k}": v}`), "steps[0].config.query_params", "within a key"},
	{pair(link, `config: {url: "/${input.prize}"}`), "steps[1].config.url", `did you mean "price"?`},
	{step(`selectors: {a: "${ENV.A}"}`), "steps[0].selectors.a.selector", "has no value here"},
	{global(`headers: {A: "${ENV.MY-KEY}"}`), "global_config.headers.A", "could never be set"},

	{global("headers: {'A B': x}"), "global_config.headers.A B", "not a header's name"},
	{global(`headers: {A: "x\r\nB: y"}`), "global_config.headers.A", "line break"},
	{global("headers: {Accept: x, accept: y}"), "global_config.headers.accept", "same header"},
	{global("headers: {content-length: 1}"), "global_config.headers.content-length", "cannot be set"},
	{global("cookies: {a: 1; b=2}"), "global_config.cookies.a", "its own key"},
	{global("authentication: {token: x}"), "global_config.authentication.type", "is required"},
	{global("authentication: {type: oauth2}"), "global_config.authentication.type", "bearer, basic, session"},
	{global("authentication: {type: bearer}"), "global_config.authentication.token_field", "give the token"},
	{global("authentication: {type: bearer, token: a, config: {token_field: b}}"), "global_config.authentication.config.token_field", "twice"},
	{global("authentication: {type: bearer, token: a, token_path: b}"), "global_config.authentication.token_path", "refresh_endpoint"},
	{global("authentication: {type: basic, username: a, token: b}"), "global_config.authentication.token_field", "not for the type"},
	{global("authentication: {type: session}"), "global_config.authentication.session_config", "login_url"},
	{global("proxy: {enabled: true}"), "global_config.proxy.config.url", "address"},
	{global("proxy: {type: socks5, config: {url: 'http://p.test'}}"), "global_config.proxy.type", "starts with"},

	{"steps: [{name: a}]", "steps[0].type", "is required"},
	{"steps: [{name: a.b, type: crawl}]", "steps[0].name", "dot"},
	{"steps: [{name: a, type: crawl}, {name: a, type: crawl}]", "steps[1].name", "already"},
	{step("method: apu"), "steps[0].method", `did you mean "api"?`},
	{step("input_from: a"), "steps[0].input_from", "a ← a"},
	{pair(link+", input_from: b", link), "steps[0].input_from", "a ← b ← a"},
	{strings.Replace(pair(link, ""), "from: a", "from: a.links", 1), "steps[1].input_from", `did you mean "a.detail_urls"?`},
	{pair("selectors: {x: {attribute: href}, y: {attribute: href}}", ""), "steps[0]", "needs a URL"},

	{request("url: shop.test/list"), "steps[0].config.url", `start it with "https://"`},
	{request("url: ftp://shop.test/"), "steps[0].config.url", "ftp"},
	{request("http_method: PSOT"), "steps[0].config.http_method", `did you mean "POST"?`},
	{request("encoding: utf-9"), "steps[0].config.encoding", "unknown encoding"},
	{request("body: {type: form, data: [1]}"), "steps[0].config.body.data", "an object"},
	{request("error_handling: {retry_on_status: [429, 200]}"), "steps[0].config.error_handling.retry_on_status[1]", "400 to 599"},
	{request("timeout: 5, error_handling: {timeout: 6}"), "steps[0].config.error_handling.timeout", "keep one"},
	{request("wait_until: load"), "steps[0].config.wait_until", `the method "browser"`},
	{step("method: browser, config: {response: {}}"), "steps[0].config.response", "reads HTML"},
	{step("method: browser, config: {actions: [{type: click}]}"), "steps[0].config.actions[0].selector", "is required"},
	{step("method: auto, config: {response: {}}"), "steps[0].config.response", "reads HTML"},
	{browser("encoding: utf-8"), "steps[0].config.encoding", "plain HTTP"},
	{browser("headers: {A: b}, extra_headers: {a: c}"), "steps[0].config.headers.A", "keep one"},
	{browser("user_agent: a, extra_headers: {user-agent: b}"), "steps[0].config.user_agent", "keep one"},
	{browser("cookies: [{name: a=b}]"), "steps[0].config.cookies[0].name", "not a cookie's name"},
	{browser("cookies: [{name: a, domain: 'https://a.test'}]"), "steps[0].config.cookies[0].domain", "must be a host"},
	{browser("screenshot: {path_template: '{date}.png'}"), "steps[0].config.screenshot.path_template", "{url_hash}"},
	{browser("screenshot: {path_template: ../a.png}"), "steps[0].config.screenshot.path_template", "relative"},
	{browser("pagination: {type: page_based, wait_after_click: 5}"), "steps[0].config.pagination.wait_after_click", "not for the type"},

	{"method: api", "method", "http, browser, auto"},
	{"method: auto\n" + step("method: http"), "method", "each step names another"},
	{"browser: {wait_until: load}", "browser", "is for the method"},
	{"method: auto\nbrowser: {wait_until: load}\n" + step(""), "browser", "no steps"},
	{"method: auto\nbrowser: {user_agent: '${input.a}'}", "browser.user_agent", "only in a step"},
	{"allow_provider: true", "allow_provider", `the method "auto"`},
	{"method: auto\nallow_provider: true\nbrowser: {screenshot: true}", "allow_provider", "screenshot"},
	{"gates: sometimes", "gates", "true, false or an object"},
	{"gates: {birth_date: 30/06/1975}", "gates.birth_date", "1980-01-01"},
	{"gates: {cookies: {a: 1; b=2}}", "gates.cookies.a", "its own key"},

	{request("pagination: {max_pages: 3}"), "steps[0].config.pagination.type", "is required"},
	{request("pagination: {type: next_button}"), "steps[0].config.pagination.selector", "is required"},
	{request("pagination: {type: page_based, offset_param: a}"), "steps[0].config.pagination.offset_param", "not for the type"},
	{request("pagination: {type: url_pattern, url_template: /p/1}"), "steps[0].config.pagination.url_template", "{page}"},
	{api("pagination: {type: cursor_based, next_page_indicator: a, cursor_path: b}"), "steps[0].config.pagination.cursor_path", "keep one"},
	{api("pagination: {type: cursor_based}"), "steps[0].config.pagination.cursor_path", "is required"},

	{step("selectors: {title: 'h1['}"), "steps[0].selectors.title.selector", "not a CSS selector"},
	{api("response: {data_path: '$.a['}"), "steps[0].config.response.data_path", "not a JSONPath"},
	{step("method: api, selectors: {a: {xpath: b}}"), "steps[0].selectors.a.xpath", "is for HTML"},
	{step("selectors: {a: b}, config: {extraction: {fields: {a: c}}}"), "steps[0].selectors.a", "also given"},
	{step(link + ", output: {metadata_fields: [url, prise]}"), "steps[0].output.metadata_fields[1]", `no field "prise"; did you mean "price"?`},
	{pair(link, "output: {key_field: price}"), "steps[1].output.key_field", "lists none"},
	{pair(link+", output: {main_content_field: price}", ""), "steps[0].output.main_content_field", "passes its items on"},
}

func TestEachFaultIsReportedAtItsPath(t *testing.T) {
	t.Parallel()
	for _, c := range faulty {
		if faults := faultsIn(c.text); assert.Len(t, faults, 1, c.text) {
			assert.Equal(t, c.path, faults[0].Path, c.text)
			assert.Contains(t, faults[0].Message, c.message, c.text)
		}
	}
}

func TestWhatOnlyLooksLikeAFaultIsAccepted(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		`description: "costs ${much"`,
		`variables: {api: {host: a.test, url: "https://${variables.api.host}"}}`,
		request(`headers: {A: '\${not.one}'}`),
		request("http_method: post"),
		request("pagination: {}"),
		request("url: list.html"),
		step(`selectors: {a: "${variables.css}"}`),
		api(`query_params: {after: "${response.next}"}, pagination: {type: cursor_based}`),
		step("method: api, output: {key_field: id}"),
		pair("method: api", `config: {url: "/items/${input.id}"}`),
		pair("config: {extraction: {item_selector: li}}", ""),
		request("pagination: {enabled: false, type: page_based, selector: a}"),
		global("proxy: {enabled: false, type: socks5, config: {url: nonsense//}}"),
		pair("selectors: {id: b}", `config: {url: "/items/${input.id}"}`),
		pair("selectors: {link: {attribute: href}}", ""),
	} {
		assert.Empty(t, faultsIn(text), text)
	}
}

func TestVariablesCannotMultiplyWithoutBound(t *testing.T) {
	t.Parallel()
	text := "variables:\n  v0: x\n"
	for i := range 60 {
		text += fmt.Sprintf("  v%d: ${variables.v%d}${variables.v%[2]d}\n", i+1, i)
	}
	assert.ErrorContains(t, faultsIn(text), "more than 1 MB")
}

func TestWarningsNameEachUnsetValueOnce(t *testing.T) {
	t.Parallel()
	w := mustParse(t, `variables: {api: {key: "${ENV.KEY}${ENV.SET}"}}`+"\n"+
		request(`url: "${variables.seed_url}", headers: {A: "${variables.api.key}${variables.api.id}", B: "${variables.api.id}"}`))
	paths := func(warnings fault.List) (paths []string) {
		for _, warning := range warnings {
			paths = append(paths, warning.Path)
		}
		return paths
	}
	assert.Equal(t, []string{"steps[0].config.headers.A"}, paths(w.Warnings(nil)))
	assert.Equal(t, []string{"steps[0].config.headers.A", "variables.api.key"},
		paths(w.Warnings(func(name string) bool { return name == "SET" })))
}

func TestASpiderJobsHeadersAndCredentialsAreCheckedWithoutBeingQuoted(t *testing.T) {
	t.Parallel()
	var faults fault.List
	job := NewSpider("https://a.test/")
	Decode(`{"headers": {"A": "secret\n"}, "cookies": {"b": "secret;"}, "proxy": {"config": {"url": "ftp://u:secret@p.test"}},
		"authentication": {"type": "bearer", "token": "secret\n"}}`, &job.Global, "global_config", &faults)
	job.Validate(&faults)
	assert.Len(t, faults, 4)
	assert.NotContains(t, faults.Error(), "secret")
}
