package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// editWebsite stores a website, and opens its form.
func editWebsite(t *testing.T, s *stack, baseURL, text string) (v *visitor, path string) {
	t.Helper()
	id := s.post(t, "/api/v1/websites", `{"name": %q, "base_url": %q, "config_text": %q}`, t.Name()+" "+baseURL, baseURL, text).createdID(t)
	v = visit(t, s.url)
	v.open("websites/" + id)
	v.sees(".faults", "The config is valid")
	return v, "/api/v1/websites/" + id
}

// strokes types each text and presses each key, which is written in angle brackets.
func (v *visitor) strokes(all ...string) {
	v.t.Helper()
	for _, stroke := range all {
		if stroke[0] == '<' {
			require.NoError(v.t, v.page.Keyboard().Press(stroke[1:len(stroke)-1]))
		} else {
			require.NoError(v.t, v.page.Keyboard().Type(stroke))
		}
	}
}

func (v *visitor) configText() string { return must(v.field(configBox).InputValue()) }

func TestTheEditorCompletesAndExplainsTheKeysAtTheCaret(t *testing.T) {
	t.Parallel()
	v, _ := editWebsite(t, sharedEmbedded(t), serve(t, site{}).url, `{"spider": {"max_pages": 7}}`)
	v.press("Rewrite as YAML")
	v.sees(".keys", "schedule")
	assert.Equal(t, "spider:\n  max_pages: 7\n", v.configText())

	v.write(configBox, "")
	v.strokes("ste", "<Enter>", "<Enter>", "list", "<Enter>", "ty", "<Tab>", "<ArrowDown>", "<ArrowUp>", "<Enter>", "<Enter>", "conf", "<Enter>", "url")
	chosen := must(v.field(configBox).GetAttribute("aria-activedescendant"))
	v.sees("[role=option][aria-selected=true]#"+chosen, "What to request")
	v.strokes("<Enter>", "http://127.0.0.1:1/")
	v.counts(`.keys button:text-is("url")`, 0)
	v.press("pagination")
	v.sees("[role=option]", "max_pages")
	require.NoError(t, v.page.Locator(`[role=option]:has(b:text-is("type"))`).Click())
	require.NoError(t, v.named("option", "next_button").Click())
	v.sees(".help p", "One of: next_button, url_pattern")
	const written = "steps:\n  - name: list\n    type: crawl\n    config:\n      url: http://127.0.0.1:1/\n      pagination:\n        type: next_button"
	assert.Equal(t, written, v.configText())

	v.strokes("<ArrowUp>")
	v.sees(".help p", "How each page of a list leads to the next")
	v.strokes("<Control+Space>")
	v.sees("[role=option]", "selector")
	v.counts(`[role=option] b:text-is("type")`, 0)
	v.strokes("<Escape>")
	v.counts("[role=option]", 0)
	v.strokes("<Control+z>")
	assert.Equal(t, written, v.configText())

	const field = "steps:\n- name: a\n  selectors:\n    price: {selector: 'a, b', "
	v.write(configBox, field)
	v.strokes("as", "<Enter>", "pri", "<Enter>", "} # te")
	v.counts("[role=option]", 0)
	assert.Equal(t, field+"as: price} # te", v.configText())
}

func TestAConfigsAddressesFollowItsBaseURLAsTyped(t *testing.T) {
	t.Parallel()
	v, _ := editWebsite(t, sharedEmbedded(t), serve(t, site{}).url, "spider: {}\n")
	for _, c := range [][4]string{
		{"http://a.test", "http://a.test", "http://a.test/shop/", "http://a.test/shop/"},
		{"http://a.test/shop/", "http://a.test/shop/", "http://b.test/shop/", "http://b.test/shop/"},
		{"http://a.test", "http://a.test/shop/list", "http://a.test/shop", "http://a.test/shop/list"},
		{"http://a.test/shop", "http://a.test/shop/list", "http://b.test", "http://b.test/shop/list"},
		{"http://a.test/shop/", "http://a.test/shop/?page=1", "http://a.test/store", "http://a.test/store/?page=1"},
		{"http://a.test/shop", "http://a.test/shopping", "http://b.test/shop", "http://a.test/shopping"},
	} {
		from, address, to, want := c[0], c[1], c[2], c[3]
		v.write("Base URL", from)
		v.strokes("<Tab>")
		v.write(configBox, "urls: ["+address+"]")
		v.write("Base URL", to)
		v.strokes("<Tab>")
		assert.Equal(t, "urls: ["+want+"]", v.configText(), "from %s to %s", from, to)
	}
}

func TestUnsavedEditsOfAWebsiteAreLostOnlyByChoice(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	v, path := editWebsite(t, s, serve(t, site{}).url, "global_config: {headers: {X-Key: '${ENV.NEVER_SET}'}}\n")
	asked := make(chan playwright.Dialog, 1)
	v.page.OnDialog(func(d playwright.Dialog) { asked <- d })
	answer := func(goOn bool, act func()) {
		answered := make(chan error, 1)
		go func() {
			if d := <-asked; goOn {
				answered <- d.Accept()
			} else {
				answered <- d.Dismiss()
			}
		}()
		act()
		select {
		case err := <-answered:
			require.NoError(t, err)
		case <-time.After(patience):
			t.Fatal("nothing was asked")
		}
	}
	const mine = "spider:\n  max_pages: 7\n"
	v.write(configBox, mine)

	answer(false, func() { v.press("Pause") })
	v.press("Delete")
	answer(false, func() { v.press("Delete") })
	v.counts("dialog", 0)
	answer(true, func() { v.press("Crawl now") })
	v.sees("#notices .bad", "NEVER_SET")
	assert.NotContains(t, must(v.page.Locator("#notices").InnerText()), "global_config.")
	answer(false, func() { v.follow("History") })
	assert.Equal(t, mine, v.configText())
	s.get(t, path).is(t, http.StatusOK, map[string]any{"data.status": "active"})

	s.send(t, http.MethodPut, path, `{"config_text": "description: theirs\n"}`).is(t, http.StatusOK, nil)
	v.press("Save changes")
	v.sees("dialog .diff ins", "description: theirs")
	assert.NotContains(t, must(v.page.Locator("body").InnerText()), "expected_version")
	v.press("Go back")
	assert.Equal(t, mine, v.configText())
	v.press("Save changes")
	v.press("Save mine over it")
	v.sees(".heading", "version 3")
	s.get(t, path).is(t, http.StatusOK, map[string]any{"data.config_text": mine})

	v.write(configBox, "description: mine\n")
	s.send(t, http.MethodPut, path, `{"config_text": "description: theirs again\n"}`).is(t, http.StatusOK, nil)
	v.press("Save changes")
	v.press("Drop mine and open theirs")
	v.sees(".lines", "theirs again")
	v.expectComplaints("400")
}

func TestAPreviewIsMarkedOnceItsConfigIsEdited(t *testing.T) {
	t.Parallel()
	o := serve(t, site{"/list": linkList("/1"), "/1": priced("Kettle", "19.90")})
	v, _ := editWebsite(t, sharedEmbedded(t), o.url, pricedFlow(o.url, ".cost"))
	v.press("Preview")
	v.sees(".preview", "no match")
	v.counts(".preview.stale", 0)
	v.write(configBox, pricedFlow(o.url, ".price"))
	v.sees(".note", "from before your last edit")
	v.press("Preview again")
	v.sees(".preview:not(.stale)", "19.90")

	v.write(configBox, "spider: {seed_urls: ['http://']}")
	v.sees(".faults .bad", "seed_urls")
	assert.NotContains(t, must(v.page.Locator(".faults").InnerText()), "[0]")
	v.write(configBox, "spider: {}")
	v.write("Name", " ")
	v.press("Save changes")
	v.sees("[role=alert]", "give the website a name")
	assert.Regexp(t, "^Name: ", must(v.page.Locator("[role=alert]").InnerText()))
	v.expectComplaints("400")
}

func TestARepairIsReadAndAppliedInTheConsole(t *testing.T) {
	t.Parallel()
	who, n := sharedKeyed(t).newTenant(t), serveNursery(t)
	website := n.register(t, who.api, plantPages, "off")
	v := visit(t, who.url)
	v.open("websites/" + website + "?tab=repair")
	v.enter("API key", who.key)
	v.press("Check for a repair")
	v.sees(".repair", "No repair was found", "good run")
	v.expectComplaints("401")

	who.runToEnd(t, website)
	v.press("Check for a repair")
	v.sees(".repair", "Nothing is broken")

	n.redesign(look{cards: true, details: true, noHabitat: true})
	who.runToEnd(t, website)
	v.press("Check for a repair")
	v.sees(".repair", "A repair is ready")
	v.open("websites/" + website)
	v.sees(".note", "a repair is ready")
	v.follow("Overview")
	v.sees(".concerns", "A repair is ready")
	v.follow("See the repair")
	v.sees(".diff del", ".stock tr")
	v.sees(".diff ins", "item_selector")
	v.sees(".note.warn", "no longer shows habitat")
	v.sees(`.card:has-text("Rows before")`, "No rows")
	v.sees(`.card:has-text("Rows after") td`, "Aster")
	shown := who.get(t, "/api/v1/websites/"+website+"/repair").text("data.config_text")

	v.press("Apply the repair")
	v.sees(".heading .badge", "completed")
	rows, _ := plantsIn(who.get(t, "/api/v1/jobs/"+v.id()+"/export").body)
	assert.ElementsMatch(t, n.stock(), rows)
	who.get(t, "/api/v1/websites/"+website).is(t, http.StatusOK, map[string]any{"data.config_text": shown, "data.has_repair": false})
}
