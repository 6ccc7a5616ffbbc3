package tab

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestViewMarksWhatStylesHideForGood(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	const far = "A list of search terms that no visitor is ever meant to read."
	for html, want := range map[string][]string{
		`<p>a <span class=x>gone <b class=x>too</b></span></p><p style="visibility: hidden">ghost</p>`:                                                                 {"gone too", "ghost"},
		`<p style="position: absolute; left: -9999px">` + far + `</p><i style="position: absolute; left: -9999px">Rated 4</i>`:                                         {far},
		`<p class="price wide">5</p><p class="price x">6</p><h2>Care</h2><p class=x>old</p><p>new</p>`:                                                                 {"6", "old"},
		`<form class=x>trap<input name=matches><input name=attributes><input name=parentNode></form>`:                                                                  {"trap"},
		`<x-card></x-card><script>document.querySelector("x-card").attachShadow({mode: "open"}).innerHTML = "<style>i { display: none }</style>a<i>deep</i>"</script>`: {"deep"},

		`<button aria-controls=one>More</button><p>a</p><div id=one class=x>kept</div>`:           nil,
		`<a href="#two">Specs</a><p>a</p><div id=two class=x>kept</div>`:                          nil,
		`<div role=tabpanel class=x>kept</div><div class="accordion-body x">kept</div>`:           nil,
		`<h3>Returns</h3><div class=x>kept</div><h3>Sizes</h3><div class=x>kept</div>`:            nil,
		`<div style="cursor: pointer">Delivery</div><div class=x>kept</div><p>a</p>`:              nil,
		`<div><div class="leaf current">a</div><div class="leaf x">kept</div></div>`:              nil,
		`<p>a <span class=x>kept</span> <a href="#">Read on</a></p>`:                              nil,
		`<p class=wow style="visibility: hidden">kept</p><span class=x><math><mi>y</math></span>`: nil,
		`<div style="visibility: hidden"><p style="visibility: visible">kept</p></div>`:           nil,
		`<p>Are you 18 or older</p><div class=x><main>kept</main></div>`:                          nil,
	} {
		show(t, tab, `<style>.x { display: none }</style><h1>Kettles</h1><p>They boil water, and little else.</p>`+html)
		assert.ElementsMatch(t, want, texts(t, tab, "[data-trawl-hidden]"), html)
	}
}

func TestViewHoldsTheBodiesOfFramesFromThePagesSite(t *testing.T) {
	t.Parallel()
	sibling := newSite(t, map[string]string{"/": `<p>sibling</p>`})
	s := newSite(t, map[string]string{
		"/{$}": `<h1>outer</h1><iframe src="/a/frame"></iframe><iframe src="` + strings.Replace(sibling.url, "127.0.0.1", "localhost", 1) + `"></iframe>
			<iframe src="` + sibling.url + `"></iframe><iframe srcdoc="<p>inline"></iframe><iframe src="/inner" width=1 height=1></iframe>
			<iframe src="/inner" style="display: none"></iframe><iframe src="/missing"></iframe>
			<iframe id=ad></iframe><script>ad.contentDocument.write("buy"); ad.contentDocument.close()</script>`,
		"/a/frame": `<h1>framed</h1><a href="next">on</a><p style="display: none">gone</p><!--</iframe>--><script>1</script><iframe src="/inner"></iframe>`,
		"/inner":   `<p>inner</p>`,
		"/set":     `<frameset cols="50%,50%"><frame src="/inner"><frame src="/inner"></frameset>`,
	})
	tab, _ := open(t)
	require.NoError(t, tab.Load(t.Context(), s.visit("/")))
	assert.Equal(t, []string{
		`<h1>framed</h1><a href="` + s.url + `/a/next">on</a><p style="display: none" data-trawl-hidden="">gone</p><!--&lt;/iframe>--><div><p>inner</p></div>`,
		`<p>sibling</p>`, `<p>inline</p>`,
	}, texts(t, tab, "iframe[data-trawl-frame]"))
	assert.Equal(t, "outer", heading(t, tab))

	require.NoError(t, tab.Load(t.Context(), s.visit("/set")))
	view, err := tab.View(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(string(view.HTML), `<iframe data-trawl-frame=""><p>inner</p></iframe>`), string(view.HTML))
}
