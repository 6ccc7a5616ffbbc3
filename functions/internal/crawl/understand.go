package crawl

import (
	"cmp"
	"context"
	"strings"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/understand"
	"github.com/trawl/trawl/functions/internal/understand/topics"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/workflow"
)

// understood returns the reading of an HTML reply, which it makes once.
func (t *pageTask) understood(reply *polite.Reply) *understand.Reading {
	if t.reading == nil {
		source := t.html
		// A secret could not be found again in a topic or in Markdown, so it must not get that far.
		if concealed, echoes := t.program.MaskBody(source.Source); echoes || t.program.Reveal(reply.URL) != reply.URL {
			mediaType, _, _ := strings.Cut(t.contentType(reply), ";")
			source = new(page.Read(concealed, cmp.Or(mediaType, "text/html")+"; charset=utf-8", reply.URL, page.Options{Rendered: t.scriptsRan()}))
		}
		t.reading = understand.Read(source, reply.URL)
	}
	return t.reading
}

// understoodRecord is record with all that is understood of the item.
func (t *pageTask) understoodRecord(ctx context.Context, reply *polite.Reply, item workflow.Item, documents []frontier.Document) (frontier.Item, error) {
	understood, markdown := t.insight(reply, item)
	if err := t.extract(ctx, reply, &item, understood.Product); err != nil {
		return frontier.Item{}, err
	}
	if t.plan.Config.Discovers() {
		understood.Product = withPriceField(understood.Product, item)
	}
	if understood.Product != nil {
		item.Fields += offerText(*understood.Product)
	}
	if t.html != nil && item.Key == "" {
		item.Headings = t.understood(reply).Names(item.Content)
	}
	r := record(item, documents)
	r.Insight, r.Markdown = t.program.MaskJSON(jsonText(understood)), t.program.Mask(markdown)
	return r, nil
}

// insight also returns the item's Markdown. Only a whole HTML page has more than a count of its words.
func (t *pageTask) insight(reply *polite.Reply, item workflow.Item) (insight.Page, string) {
	if t.html != nil && item.Key == "" {
		reading := t.understood(reply)
		return reading.Insight(item.Content, reply.Header.Get("Content-Language")), t.markdown(reading, item)
	}
	return insight.Page{WordCount: topics.WordCount(item.Content)}, ""
}

// offerText leaves out a product's images, since their URLs are often signed anew for each visit.
func offerText(product insight.Product) string {
	product.Images = nil
	return jsonText(product)
}

// markdown returns what the item's content is in Markdown, if the job asks for that.
func (t *pageTask) markdown(reading *understand.Reading, item workflow.Item) string {
	switch {
	case !t.plan.Config.Markdown:
		return ""
	case item.Markup == "":
		return reading.Markdown()
	}
	return reading.MarkdownOf(t.program.Mask(item.Markup))
}

// plain returns a page's own title and main text.
func (t *pageTask) plain(reply *polite.Reply) (title, text string) {
	if t.html == nil {
		return "", page.ReadText(reply.Body, t.contentType(reply))
	}
	return t.html.Title, t.understood(reply).Text()
}
