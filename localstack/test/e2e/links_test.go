package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLinksAreFollowedAsABrowserWould(t *testing.T) {
	leads := func(markup, target string) siteCase {
		return siteCase{site: site{"/": html(document("Home") + markup), target: page("There")}, titles: []string{"Home", "There"}}
	}
	long := "/find?token="
	for range 200 {
		long += rand.Text() // too random for Postgres to compress into an index entry
	}
	crawlSites(t, map[string]siteCase{
		"a relative base":        leads(`<base href="fleet/"><a href="tug">`, "/fleet/tug"),
		"white space":            leads("<a href='\t /tim\r\netable '>", "/timetable"),
		"spaces and accents":     leads(`<a href="/île verte?de=St Malo">`, "/%C3%AEle%20verte?de=St%20Malo"),
		"a stray % in the query": leads(`<a href="/yarn?wool=100%">`, "/yarn?wool=100%"),
		"backslashes":            leads(`<a href="\fleet\tug">`, "/fleet/tug"),
		"old markup":             leads(`<A Href=/t?day=1&amp;reg=2>`, "/t?day=1&reg=2"),
		"exactly as linked":      leads(`<a href="/x%2Fy?to=b&return&from=a">`, "/x%2Fy?to=b&return&from=a"),
		"a URL of 5 kB":          leads(`<a href="`+long+`">`, long),
		"an image map":           leads(`<map><area href=/deck></map>`, "/deck"),
		"a frame":                leads(`<iframe src=/deck></iframe>`, "/deck"),
		"a stray % in the path": {
			// net/http answers such a path with 400 by itself, which still shows that it was requested.
			site:   site{"/": page("Home", "/100%wool")},
			titles: []string{"Home"}, fates: map[string]string{"/100%wool": "failed http_400"},
		},
		"what is no link": {
			site: site{"/": html(document("Home", "mailto:crew@example.test", "javascript:go()", "sms:1", "https://") +
				`<!-- <a href=/no1> --><script>write('<a href=/no2>')</script><textarea><a href=/no3></textarea>`)},
			titles: []string{"Home"}, never: []string{"/no"},
			check: func(t *testing.T, _ *origin, r result) { assert.Len(t, r.outcomes, 1) },
		},
	})
}

func TestEachPageIsFetchedOnce(t *testing.T) {
	crawlSites(t, map[string]siteCase{
		"fragments and dots": {
			site:   site{"/": page("Home", "/tug#bow", "./tug#stern", "/fleet/../tug", "#top"), "/tug": page("Tug")},
			titles: []string{"Home", "Tug"}, check: requested("/tug", 1),
		},
		"parameter order and trackers": {
			site:   site{"/": page("Home", "/t?a=1&b=2", "/t?b=2&a=1", "/t?utm_campaign=x&a=1&b=2", "/t?b=2&fbclid=7&a=1"), "/t?a=1&b=2": page("T")},
			titles: []string{"Home", "T"}, check: requested("/t", 1),
		},
		"case and a closing slash still count": {
			site:   site{"/": page("Home", "/tug", "/Tug", "/tug/"), "/tug": page("1"), "/Tug": page("2"), "/tug/": page("3")},
			titles: []string{"Home", "1", "2", "3"},
		},
	})
}

func TestTrapsAreLeftEarly(t *testing.T) {
	crawlSites(t, map[string]siteCase{
		"a link that nests": {
			site:   site{"*": page("Hold", "hold/")},
			titles: []string{"Hold", "Hold", "Hold", "Hold"}, fates: map[string]string{"/hold/hold/hold/hold/": "refused trap"},
		},
		"a new session id in every link": {
			site: site{"*": func(w http.ResponseWriter, r *http.Request) {
				id := fmt.Sprintf("%x", rand.Text()[:16])
				page("Desk", "/desk?PHPSESSID="+id, "/desk;jsessionid="+id)(w, r)
			}},
			titles: []string{"Desk", "Desk"}, check: requested("/desk", 1),
		},
	})
}

func TestNofollowIsObeyed(t *testing.T) {
	refused := func(home http.HandlerFunc) siteCase {
		return siteCase{site: site{"/": home}, titles: []string{"Home"}, fates: map[string]string{"/a": "refused nofollow"}, never: []string{"/a"}}
	}
	crawlSites(t, map[string]siteCase{
		"in a meta":       refused(html(`<meta name=Robots content="noarchive,NoFollow">` + document("Home", "/a"))),
		"in X-Robots-Tag": refused(with("X-Robots-Tag", "trawl: nofollow", page("Home", "/a"))),
		"in rel":          refused(html(document("Home") + `<a rel="noopener nofollow" href=/a>`)),
		"unless it is for another crawler": {
			site:   site{"/": with("X-Robots-Tag", "otherbot: nofollow", page("Home", "/a")), "/a": page("A")},
			titles: []string{"Home", "A"},
		},
		"unless another link has none": {
			site:   site{"/": html(document("Home", "/b") + `<a rel=nofollow href=/a>`), "/b": page("B", "/a"), "/a": page("A")},
			titles: []string{"Home", "A", "B"},
		},
	})
}
