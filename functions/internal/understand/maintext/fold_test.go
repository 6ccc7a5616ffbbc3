package maintext_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/insight"
)

// inEverySetting checks content on a small page, and amid prose and a site's furniture.
func inEverySetting(content string, check func(text, setting string)) {
	for setting, doc := range map[string]string{
		"alone":   "<h1>Moorings</h1>" + content,
		"in site": site("<h1>Moorings</h1>" + prose + content),
		"in main": site("<main><h1>Moorings</h1>" + prose + content + "</main>"),
	} {
		check(textOf(doc), setting)
	}
}

func TestClosedPanelsAreKeptWithTheirTitles(t *testing.T) {
	t.Parallel()
	const question, answer = "May I stay at berth %[1]d overnight?", "Berth %[1]d is free from dusk, if you tell the harbour master first."
	for name, item := range map[string]string{
		"controlled":  `<button aria-controls="b%[1]d">` + question + `</button><section id="b%[1]d" hidden>` + answer + `</section>`,
		"styled":      `<div><h4><button aria-expanded="false">` + question + `</button></h4><div style="display: none"><p>` + answer + `</p></div></div>`,
		"aria-hidden": `<div class="faq-item"><button>` + question + `</button><div aria-hidden="true">` + answer + `</div></div>`,
		"style sheet": `<div><h2><button>` + question + `</button></h2><div class="accordion-collapse">` + answer + `</div></div>`,
		"definitions": `<dl><dt><button>` + question + `</button><dd hidden>` + answer + `</dl>`,
		"tabs":        `<div role="tabpanel" hidden><h3>` + question + `</h3><p>` + answer + `</p></div>`,
	} {
		inEverySetting(numbered(3, item), func(text, setting string) {
			for n := 1; n <= 3; n++ {
				assert.Contains(t, text, fmt.Sprintf(question+"\n"+answer, n), "%s, %s", name, setting)
			}
		})
	}
}

func TestWhatIsNoContentGoesFromAnyPage(t *testing.T) {
	t.Parallel()
	for name, extra := range map[string]string{
		"hidden":         `<div hidden>Chrome has thanked you for your message.</div>`,
		"dialog":         `<button aria-controls="d">Chrome</button><div id="d" role="dialog" hidden>Chrome asks you to sign in.</div>`,
		"menu":           `<button aria-expanded="false" aria-haspopup="true">Chrome</button><div style="display:none">Chrome settings</div>`,
		"error in a FAQ": `<div class="faq-error" hidden>Chrome could not load the answers.</div>`,
		"comment form":   `<h3>Tell Chrome</h3><form><p>Chrome will not publish your address, and marks the fields that it needs.</p><textarea></textarea></form>`,
		"reply box":      `<div id="respond"><h3>Answer Chrome</h3><p>Chrome reads each note.</p><form><textarea></textarea></form></div>`,
		"skip links":     `<div><a href="#top">Skip to Chrome</a> <a href="#q">Jump to search</a></div><p>Jump to: <a href="#m">Chrome</a></p>`,
		"named skip":     `<div><a class="skip-link" href="#inhalt">Zum Chrome springen</a></div>`,
		"print footer":   `<div class="printfooter">Printed by Chrome from <a href="/w/1">this address</a></div>`,
	} {
		inEverySetting("<p>Berths are let by the night.</p>"+extra, func(text, setting string) {
			assert.NotContains(t, text, "Chrome", "%s, %s", name, setting)
			assert.Contains(t, text, "Moorings", "%s, %s", name, setting)
		})
	}
}

func TestAnIndexOfPostsKeepsItsHeadings(t *testing.T) {
	t.Parallel()
	text := textOf(site(`<h1>Harbour notes</h1>` + numbered(6,
		`<article><header><h2><a href="/n/%[1]d">Note %[1]d</a></h2></header><div class="meta"><a href="/by">Ines</a></div><p>`+sentence+`</p></article>`)))
	assert.True(t, strings.HasPrefix(text, "Harbour notes\n"), text)
	for n := 1; n <= 6; n++ {
		assert.Contains(t, text, fmt.Sprintf("Note %d\n", n))
	}
}

func TestAThreadKeepsItsTitleAndShortPostsAndQuotesNothingTwice(t *testing.T) {
	t.Parallel()
	post := func(body string) string {
		return `<div class="entry"><div class="who"><a href="/u">Ines</a></div><div class="said">` + body + `</div></div>`
	}
	first := fmt.Sprintf(sentence, 1)
	text := textOf(site(`<h1>Silt again</h1>` + numbered(6, post("<p>"+sentence+"</p>")) + post("<p>Same at our quay.</p>") +
		post("<blockquote>"+first+"</blockquote><p>That was a year ago, and nothing has been done about it since.</p>") +
		`<div class="menu">` + numbered(9, `<p><a href="/f%[1]d">Chrome board %[1]d</a></p>`) + `</div>`))
	assert.Contains(t, text, "Silt again")
	assert.Contains(t, text, "Same at our quay.")
	assert.Equal(t, 1, strings.Count(text, first))
}

func TestAWrapperThatIsHiddenUntilLoadedKeepsItsStory(t *testing.T) {
	t.Parallel()
	_, content := extract(`<nav>`+numbered(200, `<a href="/%[1]d">Chrome department %[1]d</a> `)+`</nav><p>Chrome</p>`+
		`<div style="display:none"><h1>Dredging</h1>`+prose+`</div>`, insight.ClassProduct)
	assert.Contains(t, content.Text, fmt.Sprintf(sentence, 6))
}
