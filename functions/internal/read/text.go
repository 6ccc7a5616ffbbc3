package read

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/charset"
	"github.com/trawl/trawl/functions/internal/html/obstacle"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/csvtable"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/tree"
	"github.com/trawl/trawl/shared/workflow"
)

// isJSON goes by the step alone, since APIs give JSON all sorts of types.
func isJSON(r *Reader, _ *Body, _ page.Kind) bool { return r.Request.JSON }

func isText(_ *Reader, _ *Body, media page.Kind) bool { return media == page.Text }

// isTable claims for a step the CSV that has a spreadsheet's type, or none that says it is text.
func isTable(r *Reader, b *Body, _ page.Kind) bool {
	return r.ReadByStep() && csvtable.Named(b.URL.Path(), b.Header)
}

// isXML reports whether a body that has been downloaded is XML, whatever type it was served as.
func (r *Reader) isXML(b *Body) bool {
	head, _ := charset.Decode(b.Bytes[:min(len(b.Bytes), tree.SniffSize)], "application/xml; charset=utf-8")
	return b.Rendered == "" && tree.IsXML(head, b.Header.Get("Content-Type"))
}

// wantsText keeps a spider from storing every text that a site links to.

// isSampledStyle claims a stylesheet for a sample, with which a page is shown to be pointed at.
func isSampledStyle(r *Reader, b *Body, _ page.Kind) bool {
	return r.Plan.Config.Sample != nil && strings.HasPrefix(strings.ToLower(b.Header.Get("Content-Type")), "text/css")
}

func wantsText(r *Reader) bool { return r.ReadByStep() || r.Task.Submitted }

func parseText(ctx context.Context, r *Reader, b *Body) (p Parsed) {
	if r.ReadByStep() {
		contentType := r.ContentType(b)
		if r.isXML(b) { // so that its declaration counts
			_, params, _ := strings.Cut(contentType, ";")
			contentType = "application/xml;" + params
		}
		text, enc := charset.Decode(b.Bytes, contentType)
		p = r.runSelectors(ctx, b, nil, text, enc)
	}
	return p
}

// readText gives a text as it is.
func readText(r *Reader, b *Body) (Reading, error) {
	if len(b.Bytes) > MaxPage { // it was taken for a sitemap
		return Reading{}, taskerr.Fail(outcome.TooLarge, fmt.Sprintf("the body is larger than %d MiB", MaxPage>>20))
	}
	text := page.ReadText(b.Bytes, r.ContentType(b))
	if err := noticeError(obstacle.NoticeInText(text)); err != nil && !json.Valid(b.Bytes) {
		return Reading{}, err
	}
	return readingOf(workflow.Item{Content: text}), nil
}
