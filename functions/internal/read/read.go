// Package read turns a Body into a Reading, by the table in kinds.go. It makes no request and stores
// nothing.
//
// It works in two steps. Parse finds what is needed to tell whether a body is the page at all: a
// refresh, a wall, whether the selectors match. Its answer travels with the body, and Read goes on
// from there, so nothing is parsed twice.
package read

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/itemmem"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// Reader reads the bodies of one task. It never changes.
type Reader struct {
	Plan    *frontier.Plan
	Program *workflow.Program
	Task    frontier.Task
	Request workflow.Request
	// Memory has room for what a step reads. If it is nil, nothing is counted.
	Memory *itemmem.Hold
}

// Body is a response, from a site, a browser, a provider or the archive. Its URL and Header hold no
// secret; its Bytes may.
type Body struct {
	URL    weburl.URL
	Status int
	Header http.Header
	Bytes  []byte
	// At is when the site last sent or confirmed it.
	At time.Time
	// Source is outcome.Fetched, or else says why the archive's copy was taken.
	Source outcome.Reason
	// Rendered is outcome.Rendered or outcome.ByProvider if a browser made Bytes.
	Rendered outcome.Reason
	Tab      Tab
	// IgnoreMarks is as in page.Options.
	IgnoreMarks bool

	Kind   *Kind
	Parsed Parsed
}

// Tab is what a browser adds to a body.
type Tab struct {
	// Used is set if the task has come to a browser.
	Used       bool
	Screenshot []byte
	// Growing is set if the page still grew at max_scrolls, and Empty if its scripts never filled it.
	Growing, Empty bool
}

// Parsed is what a body says of itself.
type Parsed struct {
	// HTML is nil for any other content.
	HTML *HTML
	// Refresh is where a browser would go from it at once, as the site wrote it, or the zero URL.
	Refresh weburl.URL
	// Err is why it is not the page that was asked for: a challenge, a gate or a notice, say.
	Err error
	// Yield is what a step's selectors found, unless they failed with yieldErr.
	Yield    workflow.Yield
	yieldErr error
	// Unfilled says why it seems that scripts have yet to fill it. That is guessed if only the
	// selectors' failure or a placeholder speaks for it.
	Unfilled string
	guessed  bool
}

// Reading is all that a body gives. Its Items hold no secret, since they are fingerprinted, searched
// for topics and sent to extractors.
type Reading struct {
	// State is outcome.Stored, except for a body that only lists URLs.
	State  outcome.State
	Reason outcome.Reason
	Detail string
	// Yield holds the items, and a step's further tasks.
	workflow.Yield
	// Links, TooLong and ShortPrint are as Found, TooLong and ShortPrint in frontier.Result.
	Links      []frontier.Link
	TooLong    []string
	ShortPrint uint64
}

// Parse looks into a body whose Kind is set. For a step it first waits for memory. The end of ctx stops
// that wait, and the step's selectors.
func (r *Reader) Parse(ctx context.Context, b *Body) (p Parsed) {
	if b.Kind.parse == nil {
		return Parsed{}
	}
	if r = r.For(b); r.Memory == nil || !r.ReadByStep() {
		return b.Kind.parse(ctx, r, b)
	}
	if err := r.Memory.Read(ctx, workflow.Weigh(b.Bytes), func() { p = b.Kind.parse(ctx, r, b) }); err != nil {
		return Parsed{Err: err}
	}
	return p
}

// Read reads a parsed body. Beside an error it gives only the counts of items and filled fields, and a spider's links.
func (r *Reader) Read(b *Body) (reading Reading, err error) {
	switch r = r.For(b); {
	case r.ReadByStep():
		reading, err = r.readStep(b)
		r.addLinks(b, &reading)
	case r.Plan.Config.Matches():
		reading, err = r.readOnward(b)
	default:
		reading, err = r.readPage(b)
	}
	if err != nil || reading.State != "" {
		return reading, err
	}
	reading.State, reading.ShortPrint = outcome.Stored, r.shortPrint(b, reading.Items)
	reason := b.Source
	if b.Source == outcome.Fetched && b.Rendered != "" {
		reason = b.Rendered
	} else if b.Parsed.IsShell() {
		reason, reading.Detail = outcome.ScriptShell, b.Parsed.Unfilled
	}
	reading.Reason = cmp.Or(reading.Reason, reason)
	noteChoice(b.Parsed.HTML, &reading)
	return reading, nil
}

// readPage reads the body of a spider's or a list's task.
func (r *Reader) readPage(b *Body) (Reading, error) {
	reading, err := b.Kind.read(r, b)
	if err != nil || reading.State != "" {
		return reading, err
	}
	reading.ItemCount, reading.Warning = int64(len(reading.Items)), r.Program.Withheld(r.StepTask())
	for i := range reading.Items {
		item := &reading.Items[i]
		item.Title, item.Content = r.Program.Mask(item.Title), r.Program.Mask(item.Content)
		if r.IsPreview() {
			item.Metadata = previewOf(*item)
		}
	}
	return reading, nil
}

func readingOf(item workflow.Item) Reading {
	return Reading{Yield: workflow.Yield{Items: []workflow.Item{item}}}
}

// previewOf returns the metadata that shows a spider's or a list's page in a preview.
func previewOf(item workflow.Item) string {
	value := func(text string) string {
		if text == "" {
			return "null"
		}
		return JSONText(text)
	}
	return `{"item_count":1,"next_url":null,"items":[[{"name":"title","value":` + value(item.Title) +
		`},{"name":"extracted_content","value":` + value(item.Content) + `}]]}`
}

// JSONText returns a value as a record holds it. It is for values that cannot fail to encode.
func JSONText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}

// ReadByStep reports whether one of the config's steps reads the task's page.
func (r *Reader) ReadByStep() bool {
	return len(r.Plan.Config.Steps) > 0 && !r.Plan.Config.Onward(r.Task.Step)
}

// IsPreview reports whether the job is a preview, which archives nothing.
func (r *Reader) IsPreview() bool { return r.Plan.Config.Mode == config.ModePreview }

// IsSeed reports whether the task is one that a spider starts from.
func (r *Reader) IsSeed() bool { return r.Task.Submitted && r.Plan.Config.Spider != nil }

// StepTask returns the task as the job's program knows it.
func (r *Reader) StepTask() workflow.Task {
	return workflow.Task{Step: r.Task.Step, URL: r.Task.URL, Input: r.Task.Input}
}

// ContentType returns a body's, with the charset that the config insists on.
func (r *Reader) ContentType(b *Body) string {
	contentType := b.Header.Get("Content-Type")
	if r.Request.Encoding == "" || b.Rendered != "" {
		return contentType
	}
	mediaType, _, _ := strings.Cut(contentType, ";")
	return mediaType + "; charset=" + r.Request.Encoding
}

// Media says whether the body is HTML, text or neither, by its type or else by its first SniffSize bytes.
func (b *Body) Media() page.Kind {
	return page.Sniff(b.Header.Get("Content-Type"), b.Bytes[:min(len(b.Bytes), SniffSize)])
}

// Replayed reports whether the body was taken from the archive with no request.
func (b *Body) Replayed() bool { return b.Source == outcome.Reused || b.Source == outcome.Reextracted }

// Release lets another page use the memory of the body's tree. Without it, that is only collected.
func (b *Body) Release() {
	if b != nil && b.Parsed.HTML != nil {
		b.Parsed.HTML.Release()
	}
}

// IsShell reports whether the body is sure to need scripts that were not run.
func (p *Parsed) IsShell() bool { return p.Unfilled != "" && !p.guessed }

// IsBlank reports whether nothing was found in the body, which may then be a passing fault's.
func (p *Parsed) IsBlank() bool {
	_, none := p.Matched()
	empty := p.HTML != nil && p.HTML.Text == "" && len(p.Yield.Filled) == 0
	return none || empty || p.yieldErr != nil || p.IsShell()
}
