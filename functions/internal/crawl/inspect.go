package crawl

import (
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/trawl/trawl/functions/internal/html/charset"
	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/html/obstacle"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

// answer is what a step's selectors made of a reply.
type answer struct {
	yield workflow.Yield
	err   error
}

// inspect reads a reply, and fails if it is a gate, a challenge or a notice in the page's place.
func (t *pageTask) inspect(reply *polite.Reply) error {
	if t.html != nil && t.html.Tree.Cut {
		return polite.Fail(outcome.TooLarge, fmt.Sprintf("the page has more than %d elements and runs of text", dom.MaxNodes))
	}
	text := t.decoded(reply)
	t.lacking = ""
	if t.html == nil {
		return nil
	}
	page := obstacle.Page{Status: reply.Status, Header: reply.Header, HTML: text, Title: t.html.Title, Text: t.html.Text, Rendered: t.rendered != ""}
	kind, sign := obstacle.Detect(page)
	if kind == obstacle.None && reply.Status < http.StatusMultipleChoices {
		if err := checkNotice(page, t.answer.yield); err != nil {
			return err
		}
	}
	all, none := t.answer.matched()
	switch {
	case kind == obstacle.Challenge:
		return polite.Challenged(sign)
	case kind == obstacle.Gate && (!all || slices.ContainsFunc(t.answer.yield.Items, quotesGate)):
		return t.gated(sign)
	case kind == obstacle.Shell && !all:
		t.lacking = sign
	case none && obstacle.Scripted(text):
		t.lacking = "no selector matched, and it runs scripts"
		t.guessed = true
		return nil
	}
	t.guessed = false
	return nil
}

// decoded returns a reply's body in UTF-8, and has a step's selectors read it.
func (t *pageTask) decoded(reply *polite.Reply) []byte {
	t.answer = answer{}
	var (
		text []byte
		enc  encoding.Encoding
	)
	switch {
	case t.html != nil:
		text, enc = t.html.Source, t.html.Encoding
	case t.download || !t.program.hasSteps:
		return nil
	default:
		text, enc = charset.Decode(reply.Body, t.contentType(reply))
	}
	if t.program.hasSteps {
		t.answer.yield, t.answer.err = t.program.Read(t.stepTask(), workflow.Answer{
			URL: reply.URL, Text: text, Charset: enc, Rendered: t.rendered != "", Plain: func() (string, string) { return t.plain(reply) },
			Stop:     t.stop,
			WhyEmpty: whyEmpty(text),
		})
	}
	return text
}

// matched reports whether all of a step's selectors found something, or none. A page with no
// selectors is neither.
func (a answer) matched() (all, none bool) {
	found := 0
	for _, n := range a.yield.Filled {
		if n > 0 {
			found++
		}
	}
	fields := len(a.yield.Filled)
	return fields > 0 && found == fields, fields > 0 && found == 0
}

func quotesGate(item workflow.Item) bool {
	return obstacle.HasGateWording(item.Title + "\n" + item.Content + "\n" + item.Metadata)
}

func (t *pageTask) gated(sign string) error {
	advice := `to pass it, set "gates": true and "method": "auto"`
	switch {
	case t.request.Gates != nil && t.request.Render == nil:
		advice = `give its cookies in gates.cookies, or set "method": "auto" to have a browser confirm it`
	case t.request.Gates != nil:
		advice = "it could not be passed, so give its cookies in gates.cookies"
	}
	return polite.Fail(outcome.Gated, "the site answered with an age or consent gate ("+sign+"); "+advice)
}
