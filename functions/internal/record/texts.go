package record

import (
	"cmp"
	"context"
	"fmt"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/functions/internal/understand/language"
	"github.com/trawl/trawl/shared/doctext"
	"github.com/trawl/trawl/shared/workflow"
)

// maxTexts is the most text that one record's documents have in all. It bounds every reply that holds a record.
const maxTexts = 16 << 20

// readTexts notes on each document that it has a text, or why it has none. It returns the size of those
// texts, and the first's in full if the page is that file.
func (r *Recorder) readTexts(ctx context.Context, body *read.Body, documents []frontier.Document) (size int, own *frontier.DocumentText, err error) {
	for i := range documents {
		d, isOwn := &documents[i], i == 0 && body.Kind.IsFile
		if d.StorageURI == "" {
			continue
		}
		text, err := r.Texts.Of(ctx, r.Plan, r.Program, d, isOwn)
		switch {
		case err != nil:
			return 0, nil, err
		case text.Reason != "":
			d.TextReason, d.TextError = text.Reason, text.Detail
			if text.Reason != string(doctext.Unsupported) { // which is usual
				r.textless = text.Reason
			}
		case size+text.Size > maxTexts:
			d.TextReason = "record_full"
			d.TextError = fmt.Sprintf("the record's documents have more than %d MiB of text; get this one's from /api/v1/documents/%s?text=true", maxTexts>>20, d.ID)
		default:
			d.TextOf, size = d.SHA256, size+text.Size
			if isOwn {
				own = text
			}
		}
	}
	return size, own, nil
}

// fileItem makes the record of a URL that is the first of documents. text is nil if that has none.
func (r *Recorder) fileItem(body *read.Body, item workflow.Item, documents []frontier.Document, text *frontier.DocumentText) frontier.Item {
	text = cmp.Or(text, &frontier.DocumentText{})
	item.Title, item.Content = cmp.Or(item.Title, text.Title, r.Program.Mask(documents[0].Name)), cmp.Or(text.Plain, item.Content)
	// Two editions of a file differ in few words, and those are what matters: only the same bytes are a duplicate.
	item.Headings = []string{documents[0].SHA256}
	understood, _ := r.Insight(body, item)
	if text.Plain != "" {
		understood.Lang = language.Of(body.Header.Get("Content-Language"), text.Plain, text.Plain)
	}
	stored := itemOf(item, documents)
	stored.IsFile, stored.Insight = true, read.JSONText(understood)
	if r.Plan.Config.Markdown {
		stored.Markdown = text.Markdown
	}
	return stored
}
