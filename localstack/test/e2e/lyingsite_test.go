package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const (
	ordersPerPage = 4
	bookLogin     = `<title>Sign in</title><form method="post" action="/login"><input name="user"><input type="password" name="pass"></form>`
)

var (
	busyPage = html(`<title>Sorry</title><h1>Sorry</h1><p>Our servers are busy. Please try again in a moment.</p>`)
	// foreignNotice is in words that Trawl does not know.
	foreignNotice = html(`<title>Huoltokatko</title><h1>Huoltokatko</h1><p>Palaamme pian.</p>`)
	errorObject   = body("application/json", `{"error": {"code": "RATE_LIMIT"}}`)
)

// orderBook is a site of orders behind a login, which changes between runs and may lie during one.
// The same orders are in a paged list, in a paged API, and for a spider half on its home page and
// half in its sitemap.
type orderBook struct {
	*origin
	mu sync.Mutex
	// totals is by the orders' names.
	totals map[string]int
	made   int
	// lies gives what is sent in place of a target, or with "*" of all behind the login.
	lies site
	// session is the one that is good. It lapses after lapseIn more requests, if that is set.
	session, lapseIn int
}

func serveOrders(t testing.TB, n int) *orderBook {
	b := &orderBook{totals: map[string]int{}}
	for range n {
		b.add()
	}
	b.origin = serve(t, site{"/robots.txt": http.NotFound, "/login": b.login, "*": func(w http.ResponseWriter, r *http.Request) { b.reply(r)(w, r) }})
	return b
}

func (b *orderBook) add() {
	b.made++
	b.totals[fmt.Sprintf("ORD-%03d", b.made)] = 100
}

func (b *orderBook) names() []string { return slices.Sorted(maps.Keys(b.totals)) }

func (b *orderBook) edit(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
}

// trade removes, changes and adds a few orders.
func (b *orderBook) trade(random *rand.Rand) {
	pick := func() string { return b.names()[random.IntN(len(b.totals))] }
	for range random.IntN(3) {
		delete(b.totals, pick())
		b.add()
	}
	for range random.IntN(3) {
		b.totals[pick()]++
	}
}

// lie makes the site lie in one of the ways that sites do, and says which. known are orders that
// Trawl has recorded: a notice in unknown words shows only by what it does to several of those.
func (b *orderBook) lie(random *rand.Rand, known []string) string {
	order, number := "/order/"+known[random.IntN(len(known))], strconv.Itoa(1+random.IntN(3))
	kinds := map[string]site{
		"a busy page":                {order: busyPage, "/list/" + number: busyPage, "/api?page=" + number: busyPage},
		"a notice in a list":         {"/list/" + number: foreignNotice, "/api?page=" + number: errorObject},
		"a notice for some orders":   {"/order/" + known[0]: foreignNotice, "/order/" + known[2]: foreignNotice, "/order/" + known[4]: foreignNotice},
		"maintenance":                {"*": html(`<title>Down for maintenance</title><p>We will be back shortly.</p>`)},
		"maintenance in other words": {"*": foreignNotice},
		"a login by redirect":        {order: redirect("/login"), "/list/" + number: redirect("/login"), "/api?page=" + number: redirect("/login")},
		"a login in place":           {order: html(bookLogin), "/list/" + number: html(bookLogin), "/api?page=" + number: html(bookLogin)},
		"an outage":                  {order: status(http.StatusBadGateway), "/api?page=" + number: hangUp},
		"a redirect home":            {order: redirect("/"), "/list/3": redirect("/list/1")},
		"a redirect elsewhere":       {order: redirect("/order/"), "/order/": busyPage},
		"a forbidden sitemap":        {"/sitemap.xml": status(http.StatusForbidden)},
		"a sitemap that is a page":   {"/sitemap.xml": page("Welcome")},
		"an empty sitemap":           {"/sitemap.xml": body("application/xml", `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"/>`)},
		"a lapsed session":           {},
	}
	kind := slices.Sorted(maps.Keys(kinds))[random.IntN(len(kinds))]
	if b.lies = kinds[kind]; len(b.lies) == 0 {
		b.lapseIn = 2 + random.IntN(3)
	}
	if kind == "an empty sitemap" { // nothing could tell that it hides a new order
		maps.DeleteFunc(b.totals, func(name string, _ int) bool { return !slices.Contains(known, name) })
	}
	return kind
}

func (b *orderBook) login(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("pass") != "open-sesame" {
		html(bookLogin)(w, r)
		return
	}
	b.edit(func() {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: fmt.Sprint("session-", b.session), Path: "/"})
	})
	page("Welcome")(w, r)
}

func (b *orderBook) reply(r *http.Request) http.HandlerFunc {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.lapseIn--; b.lapseIn == 0 {
		b.session++
	}
	if cookie, err := r.Cookie("sid"); err != nil || cookie.Value != fmt.Sprint("session-", b.session) {
		return redirect("/login")
	}
	for _, target := range []string{r.RequestURI, "*"} {
		if lie := b.lies[target]; lie != nil {
			return lie
		}
	}
	return b.truth(r.RequestURI)
}

func (b *orderBook) truth(target string) http.HandlerFunc {
	var (
		names, number = b.names(), 0
		out           strings.Builder
	)
	pageOf := func() []string {
		return names[min((number-1)*ordersPerPage, len(names)):min(number*ordersPerPage, len(names))]
	}
	name := strings.TrimPrefix(target, "/order/")
	if total, ok := b.totals[name]; ok {
		return html(fmt.Sprintf(`<title>%s</title><h1>%[1]s</h1><p>The total is <b>%d</b> crowns.</p>`, name, total))
	} else if _, err := fmt.Sscanf(target, "/list/%d", &number); err == nil {
		for _, name := range pageOf() {
			fmt.Fprintf(&out, `<li><a href="/order/%s">%[1]s</a></li>`, name)
		}
		if out.WriteString("</ul>"); number*ordersPerPage < len(names) {
			fmt.Fprintf(&out, `<a class="next" href="/list/%d">Next</a>`, number+1)
		}
		return html("<title>Orders</title><ul>" + out.String())
	} else if _, err := fmt.Sscanf(target, "/api?page=%d", &number); err == nil {
		orders, _ := json.Marshal(each(pageOf(), func(name string) any { return map[string]any{"title": name, "total": b.totals[name]} }))
		return body("application/json", `{"orders": `+string(orders)+`}`)
	}
	link := map[string]string{"/": `<a href="/order/%s">more</a>`, "/sitemap.xml": `<url><loc>{origin}/order/%s</loc></url>`}[target]
	for _, name := range names {
		if odd := name[len(name)-1]%2 == 1; odd == (target == "/") {
			fmt.Fprintf(&out, link, name)
		}
	}
	switch target {
	case "/":
		return html("<title>Home</title><p>All orders.</p>" + out.String())
	case "/sitemap.xml":
		return body("application/xml", `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`+out.String()+`</urlset>`)
	}
	return http.NotFound
}

// bookSteps are the ways to read an orderBook.
var bookSteps = map[string]string{
	"spider": ``,
	"list": `, "steps": [
		{"name": "list", "type": "crawl", "config": {"url": "/list/1", "pagination": {"type": "next_button", "selector": "a.next"},
			"extraction": {"item_selector": "li", "fields": {"url": {"selector": "a", "attribute": "href"}}}}},
		{"name": "order", "type": "scrape", "input_from": "list", "selectors": {"title": "h1", "total": "b"}}]`,
	"api": `, "steps": [{"name": "orders", "type": "crawl", "method": "api", "output": {"key_field": "title"},
		"config": {"url": "/api", "pagination": {"type": "page_based"}, "response": {"data_path": "orders"}}}]`,
}

func (b *orderBook) config(steps string) string {
	return fmt.Sprintf(`{"global_config": {"rate_limit": {"requests_per_second": 0}, "retry": {"max_attempts": 2, "initial_delay": 0.05},
		"authentication": {"type": "session", "session_config": {"login_url": "%s/login", "body": {"type": "form", "data": {"user": "ann", "pass": "open-sesame"}}}}}%s}`,
		b.url, steps)
}
