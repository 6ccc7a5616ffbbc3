package read

import (
	"context"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/functions/internal/understand"
	"github.com/trawl/trawl/functions/internal/understand/language"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// runSelectors has the task's step read a body, whose text is in UTF-8. html is nil for other content.
func (r *Reader) runSelectors(ctx context.Context, b *Body, html *HTML, text []byte, enc encoding.Encoding) (p Parsed) {
	var room func(int64) error
	if r.Memory != nil {
		room = r.Memory.Grow
	}
	p.Yield, p.yieldErr = r.Program.Read(r.StepTask(), workflow.Answer{
		URL: b.URL, Header: b.Header, Text: text, Charset: enc, Rendered: b.Rendered != "", Stop: ctx.Done(), Room: room, WhyEmpty: whyEmpty(html, text),
		Markdown: understand.MarkdownOf, Language: func() string {
			if html == nil {
				return language.Tag(b.Header.Get("Content-Language"), "")
			}
			return understand.LanguageTag(&html.Page, b.Header.Get("Content-Language"))
		},
		Plain: func() (string, string) {
			if html == nil {
				return "", page.ReadText(b.Bytes, r.ContentType(b))
			}
			return html.Title, r.understand(b, html).Text()
		},
	})
	if p.yieldErr != nil {
		p.Err = ctx.Err() // if they were stopped, that is no fault of the page
	}
	return p
}

// Matched reports whether all of a step's selectors found something, or none. A page with no
// selectors is neither.
func (p *Parsed) Matched() (all, none bool) {
	found := 0
	for _, n := range p.Yield.Filled {
		if n > 0 {
			found++
		}
	}
	fields := len(p.Yield.Filled)
	return fields > 0 && found == fields, fields > 0 && found == 0
}

// readStep judges what a step's selectors found.
func (r *Reader) readStep(b *Body) (Reading, error) {
	reading, err, shell := Reading{Yield: b.Parsed.Yield}, b.Parsed.yieldErr, b.Parsed.IsShell()
	if b.Kind.IsFile {
		reading.Yield, err = r.Program.Downloaded(r.StepTask(), b.URL)
	}
	switch _, none := b.Parsed.Matched(); {
	case err != nil:
		stop := taskerr.OfProgram(err, outcome.BadContent)
		if shell {
			stop.Detail += `; the page is an empty script shell, so try "method": "auto"`
		}
		return reading, stop
	case shell:
	case reading.Filtered:
		reading.Reason, reading.Detail = outcome.Filtered, "its step's where does not hold for it, so it has no record"
	case none && reading.ItemCount == 1 && sentAway(r.Task.URL, b.URL):
		return reading, taskerr.Fail(outcome.BadContent, "it redirects to "+b.URL.String()+", where no selector matched")
	case reading.Unexplained:
		reading.Reason = outcome.NoItems
	case b.Source == outcome.Fetched && !r.Plan.Config.Final(r.Task.Step):
		reading.Reason = outcome.Listed
	}
	return reading, nil
}

// sentAway reports whether a redirect has led to a page above the one asked for, such as the home page.
func sentAway(asked, final weburl.URL) bool {
	above := strings.TrimSuffix(final.Path(), "/") + "/"
	return asked.Site() == final.Site() && len(asked.Path()) > len(above) && strings.HasPrefix(asked.Path(), above)
}
