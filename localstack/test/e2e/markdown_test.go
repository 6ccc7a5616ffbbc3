package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// kettle is a product page whose price is in its markup alone.
func kettle(price string) http.HandlerFunc {
	return html(`<html lang="en-GB"><title>Kettle</title><meta name="description" content="It boils."><meta property="og:type" content="product">
		<link rel="canonical" href="/kettle"><script type="application/ld+json">{"@context": "https://schema.org", "@type": "Product", "name": "Kettle",
		"sku": "K-1", "offers": {"@type": "Offer", "price": "` + price + `", "priceCurrency": "EUR"}}</script>
		<main><h1>Kettle</h1><p>This steel kettle boils a litre of water in <b>two minutes</b>, and switches itself off when it has.
		Read the <a href="/manual">manual</a> before you first fill it.</p><button>Add to cart</button></main>`)
}

func TestAPriceInMarkupAloneIsAChange(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, site{"/kettle": inTurn(kettle("19.00"), kettle("17.50"))})
	s.crawl(t, &newJob{Urls: []string{o.url + "/kettle"}})
	second := s.crawl(t, &newJob{Urls: []string{o.url + "/kettle"}})
	changes, err := s.pages.ListChanges(t.Context(), &trawlv1.ListChangesRequest{JobId: second.Id})
	require.NoError(t, err)
	require.Len(t, changes.Items, 1)
	assert.Equal(t, []string{`product.price "19.00" "17.50"`},
		each(changes.Items[0].Fields, func(f *trawlv1.FieldChange) string { return f.Field + " " + f.Before + " " + f.After }))
}

func TestAFolderGetsAFileForEachPageAndAReextractionAddsMarkdown(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, site{"/kettle": kettle("19.00"), "/manual": page("Manual")})
	trawl := func(args ...string) *process { return run(t, 0, append(args, "--server", s.url)...) }
	kettleIn := func(dir string) string {
		host := filepath.Join(dir, strings.Replace(o.host(), ":", "+http+", 1))
		assert.Equal(t, []string{"kettle.md", "manual.md"}, each(must(os.ReadDir(host)), os.DirEntry.Name))
		return string(must(os.ReadFile(filepath.Join(host, "kettle.md"))))
	}

	dir, job := t.TempDir(), s.crawl(t, spider(o.url+"/kettle")).Id
	assert.Contains(t, trawl("jobs", "export", job, "-o", dir).stderr.String(), "trawl jobs reextract "+job)
	assert.Contains(t, kettleIn(dir), "in two minutes")

	added := trawl("jobs", "reextract", job, "--markdown").stdout.String()
	assert.Contains(t, added, "**two minutes**")
	assert.Equal(t, 2, strings.Count(added, `"change":"unchanged"`))
	assert.Len(t, o.got("/kettle"), 1)

	trawl("crawl", o.url+"/kettle", "--rps", "0", "-o", dir+"/")
	assert.Contains(t, kettleIn(dir), "**two minutes**")
}

func TestAConfigOrItsRunAsksForMarkdown(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, site{"/kettle": kettle("19.00")})
	for _, request := range []string{`{"config": {"urls": [%q], "markdown": true}}`, `{"config": {"urls": [%q]}, "markdown": true}`} {
		job := s.post(t, "/api/v1/jobs/submit-seed", request, o.url+"/kettle").at("data.id").(string)
		assert.Contains(t, s.finish(t, job).records[0].GetMarkdown(), "**two minutes**")
	}
}

func TestMarkdownIsOfWhatASelectorChose(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, site{"/kettle": kettle("19.00")})
	for selector, want := range map[string]string{"main b": "**two minutes**\n", "table": ""} {
		job := s.post(t, "/api/v1/jobs/submit-seed", `{"seed_url": %q, "markdown": true, "config": {"steps": [{"name": "page", "type": "scrape",
			"config": {"url": "${variables.seed_url}"}, "selectors": {"title": "h1", "content": %q}}]}}`, o.url+"/kettle", selector).createdID(t)
		assert.Equal(t, want, s.finish(t, job).records[0].GetMarkdown(), selector)
	}
}

func TestSelectorsCorrectTheContentOfAFetchACrawlAndAReextraction(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, site{"/kettle": kettle("19.00"), "/manual": page("Manual")})
	trawl := func(status int, args ...string) *process { return run(t, status, append(args, "--server", s.url)...) }

	assert.Contains(t, trawl(0, "fetch", o.url+"/kettle", "--main-selector", "main b").stdout.String(), `"extracted_content":"two minutes"`)
	missed := trawl(0, "fetch", o.url+"/kettle", "--main-selector", "#post")
	assert.Contains(t, missed.stdout.String(), "This steel kettle")
	assert.Contains(t, missed.stderr.String(), "main_selector found no text")

	request := spider(o.url + "/kettle")
	request.ExcludeSelectors = []string{"main a"}
	job := s.crawl(t, request).Id
	assert.Len(t, o.got("/manual"), 1, "an excluded link is still followed")
	again := trawl(0, "jobs", "reextract", job, "--main-selector", "main:has(button) p")
	assert.Contains(t, again.stdout.String(), `when it has. Read the before you first fill it."`)
	assert.Contains(t, again.stderr.String(), "main_selector found no text")
	assert.Contains(t, trawl(2, "jobs", "reextract", job, "--exclude-selector", "p[").stderr.String(), "--exclude-selector")
}
