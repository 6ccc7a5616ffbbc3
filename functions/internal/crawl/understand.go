package crawl

import (
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/page"
	"github.com/trawl/trawl/functions/internal/polite"
	"github.com/trawl/trawl/functions/internal/topics"
	"github.com/trawl/trawl/functions/internal/understand"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/workflow"
)

// understood returns the reading of an HTML reply, which it makes once.
func (t *pageTask) understood(reply *polite.Reply) *understand.Reading {
	if t.reading == nil {
		source := t.html
		// A secret could not be found again in a topic or in Markdown, so it must not get that far.
		if concealed, echoes := t.program.ConcealBody(source.Source); echoes != nil || t.program.Reveal(reply.URL) != reply.URL {
			source = new(page.Read(concealed, "text/html; charset=utf-8", reply.URL, page.Options{Rendered: t.scriptsRan()}))
		}
		t.reading = understand.Read(source, reply.URL)
	}
	return t.reading
}

// understoodRecord is record with all that is understood of the item. Only a whole HTML page has more
// than a count of its words.
func (t *pageTask) understoodRecord(reply *polite.Reply, item workflow.Item, documents []frontier.Document) frontier.Item {
	var (
		understood insight.Page
		markdown   string
	)
	if t.html == nil || item.Key != "" {
		understood.WordCount = topics.WordCount(item.Content)
	} else {
		reading := t.understood(reply)
		if understood = reading.Insight(item.Content, reply.Header.Get("Content-Language")); t.plan.Config.Markdown {
			markdown = reading.Markdown()
		}
	}
	if product := understood.Product; product != nil {
		// Its images are left out, since their URLs are often signed anew for each visit.
		offer := *product
		offer.Images = nil
		item.Fields += jsonText(offer)
	}
	r := record(item, documents)
	r.Insight, r.Markdown = jsonText(understood), markdown
	return r
}

// plain returns a page's own title and main text.
func (t *pageTask) plain(reply *polite.Reply) (title, text string) {
	if t.html == nil {
		return "", page.ReadText(reply.Body, t.contentType(reply))
	}
	return t.html.Title, t.understood(reply).Text()
}
