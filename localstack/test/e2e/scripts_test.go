package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// inBrowser is a list of URLs for the browser.
func inBrowser(urls ...string) *newJob { return &newJob{Urls: urls, Method: "browser"} }

// byAuto is a list of URLs for whichever fetcher they need.
func byAuto(urls ...string) *newJob { return &newJob{Urls: urls, Method: "auto"} }

// app is a page that holds nothing until its script has filled the element root.
func app(script string) http.HandlerFunc {
	return html(`<!doctype html><title>Loading</title><div id="root"></div><script>` + script + `</script>`)
}

// literal quotes text for a script, such that no markup shows in the page's source.
func literal(text string) string { return string(must(json.Marshal(text))) }

// shell is [page], drawn by a script.
func shell(title string, links ...string) http.HandlerFunc {
	return app(fmt.Sprintf(`document.title = %s; root.innerHTML = %s`, literal(title), literal(document(title, links...))))
}

// shells returns the pages of hub(n), each drawn by a script.
func shells(n int) site {
	s := site{"/": shell("/", numbered("/p", n)...)}
	for _, path := range numbered("/p", n) {
		s[path] = shell(path)
	}
	return s
}

// drawn adds a page that asks the site for its markup only after it has loaded.
func (s site) drawn(path, markup string) site {
	s[path] = app(`onload = async () => {
		root.innerHTML = await (await fetch("/part` + path + `")).text()
		document.title = root.querySelector("h1")?.textContent ?? ""
	}`)
	s["/part"+path] = html(markup)
	return s
}

// clickThrough returns a list at path whose next link has no URL: it swaps in /part/1, /part/2 and
// so on. Each part is one of pages, and all but the last end with next.
func clickThrough(path, next string, pages ...string) site {
	s := site{path: app(`
		let at = 0
		async function turn() {
			root.innerHTML = await (await fetch("/part/" + at++)).text()
		}
		root.onclick = event => { event.preventDefault(); turn() }
		turn()`)}
	for i, markup := range pages {
		if i < len(pages)-1 {
			markup += next
		}
		s["/part/"+strconv.Itoa(i)] = html(markup)
	}
	return s
}

// navigations returns the requests by which a browser loaded a page or a frame.
func navigations(requests []request) []request {
	return slices.DeleteFunc(slices.Clone(requests), func(r request) bool { return r.header.Get("Sec-Fetch-Mode") != "navigate" })
}

// forEach joins markup, once for each name, with the name in place of {n}.
func forEach(markup string, names ...string) string {
	return strings.Join(each(names, func(name string) string { return strings.ReplaceAll(markup, "{n}", name) }), "")
}
