package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
)

// nursery is a site of plants, six to a list page, that a test can restock and redesign between runs.
type nursery struct {
	*origin
	mu     sync.Mutex
	prices map[string]int
	look   look
	// held, if set, stands before the second list page.
	held *gate
}

// look is how a nursery's pages differ from its first design.
type look struct {
	// cards puts the list in cards, swapped trades two of its columns, and pager renames its next link.
	cards, swapped, pager bool
	// details rebuilds the plants' own pages, and noHabitat takes a field from them.
	details, noHabitat bool
	// guarded shows the later list pages only to a visitor who has the first page's cookie.
	guarded bool
	// closed leaves nothing of the old content.
	closed bool
	// echoes shows the X-Key that was sent beside each grower, and refuses a request without one.
	echoes bool
	// oneGrower gives all plants the same grower, whom the cards do not name as one.
	oneGrower bool
}

const plantsPerPage = 6

var plantNames = strings.Fields("Aster Betony Campion Daisy Eyebright Foxglove Gentian Harebell Iris Juniper Knapweed Lupin Mallow Nettle Orchid Primrose")

func serveNursery(t testing.TB) *nursery {
	n := &nursery{prices: map[string]int{}}
	for i, name := range plantNames {
		n.prices[name] = 110 + 7*i
	}
	n.origin = serve(t, site{"*": func(w http.ResponseWriter, req *http.Request) { n.reply(req)(w, req) }})
	return n
}

func (n *nursery) redesign(l look) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.look = l
}

// restock changes Campion's price, drops Orchid and adds Rue.
func (n *nursery) restock() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.prices["Campion"], n.prices["Rue"] = 999, 431
	delete(n.prices, "Orchid")
}

func growerOf(name string) string  { return "Grown by " + strings.ToUpper(name[:3]) + " Farm" }
func habitatOf(name string) string { return "Meadows of " + strings.ToLower(name[1:]) + "shire" }

// stock returns each plant as its name, price and grower.
func (n *nursery) stock() (rows []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for name, price := range n.prices {
		rows = append(rows, fmt.Sprint(name, " ", price, " ", growerOf(name)))
	}
	return rows
}

func (n *nursery) reply(req *http.Request) http.HandlerFunc {
	n.mu.Lock()
	defer n.mu.Unlock()
	name, number := strings.TrimPrefix(req.RequestURI, "/plant/"), 0
	if _, ok := n.prices[name]; ok {
		return html(n.plant(name))
	} else if _, err := fmt.Sscanf(req.RequestURI, "/plants/%d", &number); err != nil {
		return http.NotFound
	} else if n.look.closed {
		return html(`<title>Seeds</title><h1>Seeds</h1><p>` + strings.Join(numbered("We sell seed packets now, in size ", 30), ". "))
	} else if n.look.guarded && number == 1 {
		return with("Set-Cookie", "visit=1; Path=/", html(n.list(number)))
	} else if _, err := req.Cookie("visit"); n.look.guarded && err != nil {
		return status(http.StatusForbidden)
	}
	list := n.list(number)
	if key := req.Header.Get("X-Key"); n.look.echoes && key == "" {
		return status(http.StatusForbidden)
	} else if n.look.echoes {
		list = strings.ReplaceAll(list, " Farm", " Farm for "+key)
	}
	if n.held != nil && number == 2 {
		return n.held.before(html(list))
	}
	return html(list)
}

// hold keeps the second list page waiting until the gate is opened.
func (n *nursery) hold(t testing.TB) *gate {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.held = newGate()
	t.Cleanup(n.held.open)
	return n.held
}

func (n *nursery) plant(name string) string {
	about := "<p>" + strings.Join(numbered(name+" care ", 40), ", ")
	if !n.look.details {
		return fmt.Sprintf(`<title>%s</title><h1>%[1]s</h1><p>Habitat: <span class="habitat">%s</span></p>%s`, name, habitatOf(name), about)
	}
	facts := "<dt>Habitat<dd>" + habitatOf(name)
	if n.look.noHabitat {
		facts = ""
	}
	return fmt.Sprintf(`<title>%s | Nursery</title><main><h1>%[1]s</h1><dl><dt>Pot<dd>Clay%s</dl><p>Now with free delivery.%s</main>`, name, facts, about)
}

func (n *nursery) list(number int) string {
	var page strings.Builder
	names := slices.Sorted(maps.Keys(n.prices))
	open, end := `<table class="stock"><tbody>`, `</tbody></table>`
	if n.look.cards {
		open, end = `<section class="grid">`, `</section>`
	}
	page.WriteString(`<title>Plants</title><h1>Plants</h1>` + open)
	for _, name := range names[min((number-1)*plantsPerPage, len(names)):min(number*plantsPerPage, len(names))] {
		row := `<tr><td><a href="/plant/%[1]s">%[1]s</a><td>%[2]d<td>%[3]s`
		if n.look.cards {
			row = `<article class="card"><h2><a href="/plant/%[1]s">%[1]s</a></h2><p class="grower">%[3]s</p><b class="price">%[2]d</b></article>`
		} else if n.look.swapped {
			row = `<tr><td><a href="/plant/%[1]s">%[1]s</a><td>%[3]s<td>%[2]d`
		}
		grower := growerOf(name)
		if n.look.oneGrower {
			row, grower = strings.Replace(row, ` class="grower"`, "", 1), "Long Acre Farm"
		}
		fmt.Fprintf(&page, row, name, n.prices[name], grower)
	}
	page.WriteString(end)
	if class := "next"; number*plantsPerPage < len(names) {
		if n.look.pager {
			class = "onward"
		}
		fmt.Fprintf(&page, `<nav><a class=%q href="/plants/%d">Next</a></nav>`, class, number+1)
	}
	return page.String()
}

// The ways to read a nursery: each ends its list step, and may add another.
const (
	keyedPlants   = `, "output": {"key_field": "name"}}`
	unkeyedPlants = `}`
	plantPages    = `}, {"name": "plant", "type": "scrape", "input_from": "list.detail_urls", "selectors": {"habitat": ".habitat"}}`
)

func (n *nursery) config(reading, heal string) string {
	link := ""
	if reading == plantPages {
		link = `"detail_url": {"selector": "td a", "attribute": "href"}, `
	}
	return fmt.Sprintf(`{"name": %[1]q, "base_url": %[1]q, "heal": %[2]q, "global_config": %[3]s, "steps": [
		{"name": "list", "type": "crawl", "config": {"url": "%[1]s/plants/1", "pagination": {"type": "next_button", "selector": "a.next"},
			"extraction": {"item_selector": ".stock tr", "fields": {%[4]s"name": "td a", "price": "td:nth-child(2)", "grower": "td:nth-child(3)"}}}%[5]s]}`,
		n.url, heal, limits(0, 5), link, reading)
}

// register stores the nursery as a website, and returns its id.
func (n *nursery) register(t testing.TB, a api, reading, heal string) string {
	return a.post(t, "/api/v1/websites", `{"config": %s}`, n.config(reading, heal)).createdID(t)
}
