package record

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/document"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/shared/fingerprint"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// items fetches the items' documents, so that each record is whole when it is committed.
func (r *Recorder) items(ctx context.Context, body *read.Body, items []workflow.Item) ([]frontier.Item, error) {
	// A 304 speaks for the page, and not for the files behind it.
	from := document.Referrer{Plan: r.Plan, Program: r.Program, Chain: r.Chain, Step: r.Task.Step, Vouched: body.Replayed() || body.Kind.IsFile}
	screenshot, err := r.screenshot(ctx, body.Tab.Screenshot)
	if err != nil {
		return nil, err
	}
	records, listed := make([]frontier.Item, len(items)), make([][]frontier.Document, len(items))
	r.files = map[string]bool{}
	for i, item := range items {
		if r.IsPreview() {
			item.Documents = nil
		}
		for _, u := range item.Documents {
			d, err := r.Documents.Get(ctx, from, u)
			if err != nil {
				return nil, err
			}
			edition, err := r.Documents.LastEdition(ctx, from, u, *d)
			if err != nil {
				return nil, err
			}
			listed[i] = append(listed[i], edition)
			if d.StorageURI != "" && r.ReadByStep() && r.Plan.Config.Spiders(r.Task.Step) && r.OnlyDocument(u, d.ContentType) {
				r.files[u.Canonical()] = true
			}
		}
	}
	// Texts come after all the downloads, so that they take only such time as a step has left.
	for i, item := range items {
		size, own, err := r.readTexts(ctx, body, listed[i])
		if err != nil {
			return nil, err
		}
		if body.Kind.IsFile && len(listed[i]) > 0 {
			records[i] = r.fileItem(body, item, listed[i], own)
		} else if records[i], err = r.item(ctx, body, item, listed[i]); err != nil {
			return nil, err
		}
		records[i].Screenshot, records[i].TextsSize = screenshot, size
	}
	return records, nil
}

// item is itemOf with all that is understood of the item.
func (r *Recorder) item(ctx context.Context, body *read.Body, item workflow.Item, documents []frontier.Document) (frontier.Item, error) {
	if r.Plan.Config.Sample != nil {
		return itemOf(item, nil), nil
	}
	understood, markdown := r.Insight(body, item)
	if r.Recipe != nil && !body.Kind.IsFile && !body.Parsed.IsShell() {
		var err error
		if item, err = r.extract(ctx, body.URL, item, understood.Product); err != nil {
			return frontier.Item{}, err
		}
	}
	if r.Plan.Config.Discovers() {
		understood.Product = withPriceField(understood.Product, item)
	}
	if understood.Product != nil {
		item.Fields += offerText(*understood.Product)
	}
	item.Headings = r.Headings(body, item)
	stored := itemOf(item, documents)
	stored.Insight, stored.Markdown = read.JSONText(understood), markdown
	return stored, nil
}

// offerText leaves out a product's images, since their URLs are often signed anew for each visit.
func offerText(product insight.Product) string {
	product.Images = nil
	return read.JSONText(product)
}

// screenshot stores the page's picture, if one was taken, and returns how a record refers to it.
func (r *Recorder) screenshot(ctx context.Context, png []byte) (string, error) {
	if png == nil || r.IsPreview() {
		return "", nil
	}
	stored, err := r.Documents.KeepPicture(ctx, r.Plan, r.Task, r.Request.Render.Screenshot.Name(r.Plan.JobID, r.Task.URL), png)
	if err != nil {
		return "", err
	}
	return read.JSONText(stored), nil
}

func itemOf(item workflow.Item, documents []frontier.Document) frontier.Item {
	r := frontier.Item{Key: item.Key, Title: item.Title, Content: item.Content, Metadata: item.Metadata}
	extra := []string{item.Extra}
	for i, d := range documents {
		extra = append(extra, d.SHA256)
		if d.StorageURI == "" {
			documents[i].ID, documents[i].SHA256 = uuid.Nil, ""
		}
	}
	if len(documents) > 0 {
		r.Documents = read.JSONText(documents)
	}
	r.Print = fingerprint.Of(fingerprint.Page{Title: item.Title, Text: item.Content, Fields: item.Fields, Extra: strings.Join(extra, " "), Headings: item.Headings})
	return r
}

// unfetched lists the documents of an item whose own page failed, with that page's reason.
func unfetched(urls []weburl.URL, reason outcome.Reason) (documents []frontier.Document) {
	for _, u := range urls {
		documents = append(documents, frontier.Document{URL: u.String(), Reason: reason, Detail: "it was not requested, since its page failed"})
	}
	return documents
}
