// Package redact is the boundary at which a job's secrets are taken out of what a task hands back.
// The runner takes only a Result, and only Apply fills one, so it has nothing else to store or log.
package redact

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/html/charset"
	"github.com/trawl/trawl/shared/errorlog"
	"github.com/trawl/trawl/shared/warc"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// concealedMark is the archived header that names the secrets which were taken out of a body.
	concealedMark = "Trawl-Concealed"
	// utf8Mark outranks any charset that a header or a page states.
	utf8Mark = "\xEF\xBB\xBF"
)

// Draft is a task's result, in which a site may have put secrets. Its items' titles, contents and
// metadata have none: package read masks those, since fingerprints and topics are made of them.
type Draft struct {
	frontier.Result
	// Header is that of the last response, for the error log.
	Header http.Header
	// Archive, if set, is the response to archive. ContentType says which charset it was read in.
	Archive     *warc.Response
	ContentType string
	// LinksConcealed is set if a step made all the links, as it does any for a later step. Their placeholders
	// are the config's own.
	LinksConcealed bool
}

// Result is a task's result that holds no secret.
type Result struct {
	result frontier.Result
	raw    *warc.Record
}

// Open returns the result, and the WARC record of its response unless that is already in the archive.
func (r Result) Open() (result frontier.Result, raw *warc.Record) { return r.result, r.raw }

// Apply takes a job's secrets out of a draft, whose slices it takes over. p is nil for a job whose
// secrets could not be read, which has therefore made no request.
func Apply(p *workflow.Program, d Draft) Result {
	r := d.Result
	if p == nil {
		return Result{result: r}
	}
	r.Detail, r.Note, r.Warning = p.Scrub(r.Detail), p.Scrub(r.Note), p.Scrub(r.Warning)
	if r.Scene.Tier != "" {
		r.Scene.Headers = errorlog.SafeHeaders(d.Header, p.Scrub)
	}
	for i := 0; i < len(r.Found) && !d.LinksConcealed; i++ {
		if link := &r.Found[i]; link.Step == 0 {
			link.URL = p.Adopt(link.URL)
		}
	}
	for i, start := range r.TooLong {
		r.TooLong[i] = p.Scrub(start)
	}
	for field, u := range r.Fill.Unconverted {
		u.Example, u.Why = p.Scrub(u.Example), p.Scrub(u.Why)
		r.Fill.Unconverted[field] = u
	}
	for i := range r.Items {
		item := &r.Items[i]
		item.Insight, item.Markdown = p.MaskJSON(item.Insight), p.Mask(item.Markdown)
	}
	if d.Archive == nil {
		return Result{result: r}
	}
	response := *d.Archive
	body, names := concealBody(p, response.Body, d.ContentType)
	if response.Header.Del(concealedMark); names != nil {
		response.Header.Set(concealedMark, strings.Join(names, " "))
	}
	response.Body = body
	return Result{result: r, raw: new(warc.Encode(response))}
}

// concealBody returns the body to archive, and the names of the secrets that were taken out of it.
// It is recoded if its own charset, such as UTF-16, keeps one from being found or its placeholder from being read.
func concealBody(p *workflow.Program, sent []byte, contentType string) (body []byte, names []string) {
	if body, names = p.ConcealBody(sent); !p.HasSecrets() {
		return body, names
	}
	text, enc := charset.Decode(body, contentType)
	if enc == nil {
		return body, names
	}
	garbled := names != nil && !bytes.Contains(text, []byte("~ENV."))
	if _, missed := p.MaskBody(text); !missed && !garbled {
		return body, names
	}
	text, _ = charset.Decode(sent, contentType)
	body, names = p.ConcealBody(text)
	return slices.Concat([]byte(utf8Mark), body), names
}

// Restore puts back in an archived body the secrets that Apply took out.
func Restore(p *workflow.Program, stored warc.Response) []byte {
	return p.RevealBody(stored.Body, strings.Fields(stored.Header.Get(concealedMark)))
}
