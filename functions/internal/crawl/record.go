package crawl

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/google/uuid"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/document"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fingerprint"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// records fetches the items' documents, so that each record is whole when it is committed.
func (t *pageTask) records(ctx context.Context, reply *polite.Reply, items []workflow.Item) ([]frontier.Item, error) {
	page := document.Page{
		Plan: t.plan, Program: t.program.Program, Chain: t.chain, Step: t.task.Step,
		// A 304 speaks for the page, and not for the files behind it.
		Vouched: t.source == outcome.Reused || t.source == outcome.Reextracted || t.download,
	}
	screenshot, err := t.screenshot(ctx)
	if err != nil {
		return nil, err
	}
	records := make([]frontier.Item, len(items))
	for i, item := range items {
		if t.plan.Config.Mode == config.ModePreview {
			item.Documents = nil
		}
		var documents []frontier.Document
		for _, u := range item.Documents {
			d, err := t.documents.Get(ctx, page, u)
			if err != nil {
				return nil, err
			}
			documents = append(documents, *d)
		}
		if t.download && item.Title == "" && len(documents) > 0 {
			item.Title = documents[0].Name
		}
		if records[i], err = t.understoodRecord(ctx, reply, item, documents); err != nil {
			return nil, err
		}
		records[i].Screenshot = screenshot
	}
	return records, nil
}

// screenshot stores the page's picture, if one was taken, and returns how a record refers to it.
func (t *pageTask) screenshot(ctx context.Context) (string, error) {
	if t.picture == nil || t.plan.Config.Mode == config.ModePreview {
		return "", nil
	}
	name := t.request.Render.Screenshot.Name(t.plan.JobID, t.task.URL)
	stored, err := t.documents.KeepPicture(ctx, t.plan, t.task, name, t.picture)
	if err != nil {
		return "", err
	}
	return jsonText(stored), nil
}

func record(item workflow.Item, documents []frontier.Document) frontier.Item {
	r := frontier.Item{Key: item.Key, Title: item.Title, Content: item.Content, Metadata: item.Metadata}
	extra := []string{item.Extra}
	for i, d := range documents {
		extra = append(extra, d.SHA256)
		if d.StorageURI == "" {
			documents[i].ID, documents[i].SHA256 = uuid.Nil, ""
		}
	}
	if len(documents) > 0 {
		r.Documents = jsonText(documents)
	}
	r.Print = fingerprint.Of(fingerprint.Page{Title: item.Title, Text: item.Content, Fields: item.Fields, Extra: strings.Join(extra, " "), Headings: item.Headings})
	return r
}

// unfetched lists the documents of an item whose own page failed, with that page's reason.
func unfetched(urls []weburl.URL, failure *frontier.Result) (documents []frontier.Document) {
	for _, u := range urls {
		documents = append(documents, frontier.Document{URL: u.String(), Reason: failure.Reason, Detail: "it was not requested, since its page failed"})
	}
	return documents
}

// previewOf returns the metadata that shows a spider's or a list's page in a preview.
func previewOf(item workflow.Item) string {
	type field struct {
		Name  string  `json:"name"`
		Value *string `json:"value"`
	}
	fields := []field{{"title", &item.Title}, {"extracted_content", &item.Content}}
	for i := range fields {
		if *fields[i].Value == "" {
			fields[i].Value = nil
		}
	}
	return `{"item_count":1,"next_url":null,"items":[` + jsonText(fields) + `]}`
}

// jsonText is for values that cannot fail to encode.
func jsonText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}
