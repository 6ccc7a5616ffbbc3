package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/test/corpus"
)

// specified returns the JSON objects of one of the example configs in TRAWL_TESTDATA, with each old string
// replaced by the new one that follows it.
func specified(t *testing.T, example int, oldnew ...string) (objects []string) {
	t.Helper()
	text, err := os.ReadFile(corpus.Path(t, "seeds/000_b6408d23df2a7c50.txt"))
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(text), "# 13.1 ")
	_, section, found := strings.Cut(section, fmt.Sprintf("# Example %d:", example))
	require.True(t, found)
	section, _, _ = strings.Cut(section, "\n#")
	section = strings.NewReplacer(oldnew...).Replace(section)
	for _, at := range regexp.MustCompile(`(?m)^\{$`).FindAllStringIndex(section, -1) {
		var object json.RawMessage
		require.NoError(t, json.NewDecoder(strings.NewReader(section[at[0]:])).Decode(&object))
		require.NotContains(t, string(object), "https://", "a real host is left in the example")
		objects = append(objects, string(object))
	}
	return objects
}

// storeAsWritten stores a website until the returned function is called, which frees its name.
func (a api) storeAsWritten(t *testing.T, config string) (id string, remove func()) {
	t.Helper()
	id = a.post(t, "/api/v1/websites", `{"config": %s}`, config).createdID(t)
	return id, func() { a.send(t, http.MethodDelete, "/api/v1/websites/"+id, "").is(t, 200, nil) }
}

// wantedRecord is what each of a job's records must hold, with {n} for the record's own name and
// {origin} for the site's URL.
type wantedRecord struct{ path, title, content, metadata, document string }

// check waits for the job that a REST call made, which must have a record for each name and no other.
func (want wantedRecord) check(t *testing.T, s *stack, created answer, o *origin, names ...string) {
	t.Helper()
	r := s.left(t, created.createdID(t))
	r.auditCounts(t)
	require.Equal(t, "completed", r.status(), r.GetErrorMessage())
	assert.False(t, r.Incomplete)
	assert.Zero(t, r.Counts.Failed, r.outcomes)
	require.Len(t, r.records, len(names), r.outcomes)
	records := map[string]*trawlv1.Page{}
	for _, record := range r.records {
		records[record.Url] = record
	}
	for _, name := range names {
		fill := strings.NewReplacer("{n}", name, "{origin}", o.url).Replace
		record := records[o.url+fill(want.path)]
		require.NotNil(t, record, "%s has no record", name)
		assert.Equal(t, fill(want.title), record.Title)
		assert.Equal(t, fill(want.content), record.ExtractedContent)
		assert.JSONEq(t, fill(want.metadata), record.Metadata)
		assert.Contains(t, s.get(t, "/api/v1/pages/"+record.Id+"/raw").body, fill(want.content), "the archived page")
		assert.Equal(t, fill(want.document), strings.Join(each(record.Documents, func(d *trawlv1.Document) string {
			return s.get(t, "/api/v1/documents/"+d.GetId()).body
		}), "\n"))
	}
}

func TestTheSpecifiedSearchOfRegulationsClicksThroughItsResults(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		results := func(names ...string) string {
			return `<div class="search-results">` + forEach(`<div class="result-item"><h3 class="regulation-title">Rule {n}</h3>
				<span class="nomor">{n}</span><span class="tahun">201{n}</span><a class="regulation-link" href="/Details/{n}">Open</a></div>`, names...) + `</div>`
		}
		names := []string{"1", "2", "3"}
		pages := clickThrough("/Search?keywords=%22penuntut+umum%22", `<a class="pagination-next" href="#">Next</a>`, results("1", "2"), results("3"))
		for _, n := range names {
			pages["/files/"+n+".pdf"] = pdf("%PDF rule " + n)
			pages.drawn("/Details/"+n, forEach(`<h1 class="regulation-title">Regulation {n}</h1><div class="regulation-number">No. {n} of 201{n}</div>
				<div class="regulation-about">Subject {n}</div><div class="regulation-content">The articles of rule {n}.</div>
				<span class="tanggal-penetapan">{n} May</span><span class="tanggal-pengundangan">{n} June</span>
				<span class="sumber">Gazette {n}</span><span class="status">In force</span><a class="download-pdf" href="/files/{n}.pdf">PDF</a>`, n))
		}
		o := serve(t, pages)
		example := specified(t, 1, "https://peraturan.bpk.go.id", o.url)
		id, remove := s.storeAsWritten(t, example[0])
		defer remove()

		wantedRecord{
			path: "/Details/{n}", title: "Regulation {n}", content: "The articles of rule {n}.", document: "%PDF rule {n}",
			metadata: `{"title": "Regulation {n}", "nomor": "{n}", "tahun": "201{n}", "nomor_lengkap": "No. {n} of 201{n}", "tentang": "Subject {n}",
				"content": "The articles of rule {n}.", "tanggal_ditetapkan": "{n} May", "tanggal_diundangkan": "{n} June", "sumber": "Gazette {n}",
				"status": "In force", "documents": ["{origin}/files/{n}.pdf"]}`,
		}.check(t, s, s.submitSeedJob(t, "%s", strings.Replace(example[1], "uuid-of-bpk-peraturan-config", id, 1)), o, names...)
		assert.Len(t, o.got("/Search"), 1, "the list is loaded once, and then clicked")
	})
}

func TestTheSpecifiedTendersAreListedByAnAPIAndReadInABrowser(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		names, pages := []string{"1", "2"}, site{}
		for _, n := range names {
			pages["/files/"+n+".pdf"] = pdf("%PDF tender " + n)
			pages.drawn("/tender/"+n, forEach(`<div class="tender-detail"><h1 class="tender-title">Bridge {n}</h1>
				<div class="tender-description">The repair of bridge {n}.</div><div class="tender-specifications">{n}0 m</div>
				<div class="tender-requirements">Class {n}</div><span class="deadline-registration">{n} March</span>
				<span class="deadline-submission">{n} April</span><div class="contact-info">Desk {n}</div>
				<a class="document-download" href="/files/{n}.pdf">Terms</a></div>`, n))
		}
		o := serve(t, pages)
		tenders := serve(t, site{"/robots.txt": text(""), "*": needsHeader("Authorization", "Bearer tender-token", func(w http.ResponseWriter, r *http.Request) {
			var filter struct {
				Status string
				Year   int
			}
			assert.NoError(t, json.NewDecoder(r.Body).Decode(&filter))
			assert.Equal(t, "POST /v1/tenders {active 2024}", fmt.Sprint(r.Method, " ", r.URL.Path, " ", filter))
			n := r.URL.Query().Get("page")
			body("application/json", fmt.Sprintf(`{"meta": {"has_next": %t}, "data": [{"id": %s, "title": "Tender %[2]s",
				"agency_name": "Office %[2]s", "budget_amount": %[2]s000000000, "detail_url": "%s/tender/%[2]s"}]}`, n == "1", n, o.url))(w, r)
		})})
		example := specified(t, 2, "https://spse.go.id", o.url, "https://api.spse.go.id", tenders.url)
		s.send(t, http.MethodPut, "/api/v1/env/SPSE_API_TOKEN", `{"value": "tender-token"}`).is(t, 200, nil)
		id, remove := s.storeAsWritten(t, example[0])
		defer remove()

		wantedRecord{
			path: "/tender/{n}", title: "Bridge {n}", content: "The repair of bridge {n}.", document: "%PDF tender {n}",
			metadata: `{"tender_id": {n}, "agency": "Office {n}", "budget": {n}000000000, "title": "Bridge {n}", "description": "The repair of bridge {n}.",
				"specifications": "{n}0 m", "requirements": "Class {n}", "deadline_registration": "{n} March", "deadline_submission": "{n} April",
				"contact_person": "Desk {n}", "documents": ["{origin}/files/{n}.pdf"]}`,
		}.check(t, s, s.post(t, "/api/v1/jobs/trigger/"+id, ""), o, names...)
		assert.Len(t, tenders.got("/v1/tenders"), 2)
		assert.Empty(t, navigations(tenders.got("/")))
		for _, r := range o.got("/") {
			assert.Empty(t, r.header.Get("Authorization"), r.target)
		}
	})
}

func TestTheSpecifiedShopIsScrolledThroughAListThatDropsItsItems(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		cards := func(names ...string) string {
			return literal(forEach(`<div class="product-card" style="height: 900px"><h3 class="product-name">Laptop {n}</h3>
				<span class="price">{n}99</span><span class="rating">4.{n}</span><a class="product-link" href="/product/{n}">See</a></div>`, names...))
		}
		names := []string{"1", "2", "3", "4"}
		pages := site{"/search?q=laptop&category=electronics": app(`
			root.innerHTML = ` + cards("1", "2") + `
			onscroll = () => {
				if (scrollY + innerHeight < document.body.scrollHeight - 100) return
				onscroll = null
				root.style.paddingTop = "1800px"
				root.innerHTML = ` + cards("3", "4") + `
			}`)}
		for _, n := range names {
			pages.drawn("/product/"+n, forEach(`<h1 class="product-name">Laptop {n} Pro</h1>
				<div class="product-description">A laptop with {n} ports.</div><span class="current-price">{n}49</span>
				<span class="original-price">{n}99</span><span class="discount-percentage">{n}%</span><div class="specifications">{n} kg</div>
				<span class="seller-name">Shop {n}</span><span class="stock-count">1{n}</span>
				<img class="product-image" src="/front/{n}.png"><img class="product-image" src="/back/{n}.png">`, n))
		}
		o := serve(t, pages)
		example := specified(t, 3, "https://shop.example.com", o.url)

		wantedRecord{
			path: "/product/{n}", title: "Laptop {n} Pro", content: "A laptop with {n} ports.",
			metadata: `{"name": "Laptop {n} Pro", "rating": "4.{n}", "description": "A laptop with {n} ports.", "price": "{n}49", "original_price": "{n}99",
				"discount": "{n}%", "specifications": "{n} kg", "seller": "Shop {n}", "stock": "1{n}",
				"images": ["{origin}/front/{n}.png", "{origin}/back/{n}.png"]}`,
		}.check(t, s, s.submitSeedJob(t, "%s", example[0]), o, names...)
	})
}

// The example names a template and does not give it, so the template is this test's own.
func TestTheSpecifiedNewsArchiveWaitsForTheFirstOfTheMonth(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		names := []string{"1", "2"}
		pages := site{}.drawn("/archive/2024/10", forEach(`<li><a href="/story/{n}">Read</a><time>{n} October</time></li>`, names...))
		for _, n := range names {
			pages["/story/"+n] = needsHeader("X-Month", "October 2024", html(forEach(`<h1>Story {n}</h1><article>What happened on day {n}.</article>`, n)))
		}
		o := serve(t, pages)
		id, remove := s.storeAsWritten(t, fmt.Sprintf(`{"name": "News", "base_url": %q, %s, "steps": [
			{"name": "list", "type": "crawl", "method": "browser", "config": {"url": "${variables.seed_url}", "actions": [{"type": "wait", "selector": "li"}],
				"extraction": {"item_selector": "li", "fields": {"url": {"selector": "a", "attribute": "href"}, "day": "time"}}}},
			{"name": "story", "type": "scrape", "input_from": "list", "config": {"headers": {"X-Month": "${variables.archive_month}"}},
				"selectors": {"title": "h1", "content": "article"}}]}`, o.url, noRateLimit))
		defer remove()
		submission := specified(t, 4, "https://news.example.com", o.url, "uuid-of-news-portal-config", id)[0]

		monthly := s.submitSeedJob(t, "%s", submission)
		monthly.is(t, 201, map[string]any{"data.status": "pending", "data.metadata.tags": []any{"news", "archive", "monthly"}})
		jakarta := time.FixedZone("", 7*60*60)
		made := must(time.Parse(time.RFC3339, fmt.Sprint(monthly.at("data.created_at")))).In(jakarta)
		due := must(time.Parse(time.RFC3339, fmt.Sprint(monthly.at("data.scheduled_at"))))
		assert.WithinDuration(t, time.Date(made.Year(), made.Month()+1, 1, 0, 0, 0, 0, jakarta), due, 0)

		// What it will then do is seen by asking for the same just once, which is now.
		wantedRecord{
			path: "/story/{n}", title: "Story {n}", content: "What happened on day {n}.",
			metadata: `{"url": "{origin}/story/{n}", "day": "{n} October", "title": "Story {n}", "content": "What happened on day {n}."}`,
		}.check(t, s, s.submitSeedJob(t, "%s", strings.Replace(submission, `"recurring"`, `"once"`, 1)), o, names...)
		assert.Len(t, o.got("/archive"), 1)
	})
}
