package read

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/html/login"
	"github.com/trawl/trawl/functions/internal/html/obstacle"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// MaxLoginPage is as much of a body as is searched for a login form, or for a token.
	MaxLoginPage = 1 << 20
	// maxShortPage is the most main text that a page may have, and still be a notice in unknown words.
	maxShortPage = 600
	// A word of minReference bytes with a digit in it is taken for a request's id.
	minReference = 12
	// minFields is more than a notice would match, with its heading and its paragraph.
	minFields = 3
)

// obstaclePage is how every parsed page is shown to package obstacle.
func obstaclePage(b *Body, html *page.Page) obstacle.Page {
	return obstacle.Page{Status: b.Status, Header: b.Header, Tree: html.Tree, Title: html.Title, Text: html.Text, Rendered: b.Rendered != ""}
}

// findWall fails a page that is a gate, a challenge or a notice in the real one's place. Otherwise it
// returns Parsed.Unfilled, and whether that is guessed.
func findWall(b *Body, p *Parsed, request *workflow.Request) (unfilled string, guessed bool, err error) {
	shown := obstaclePage(b, &p.HTML.Page)
	kind, sign := obstacle.Detect(shown)
	all, none := p.Matched()
	// One on which a step found several items, or all of several fields, is a page whatever else it says.
	full := all && len(p.Yield.Filled) >= minFields || p.Yield.ItemCount > 1 && len(p.Yield.Items)+len(p.Yield.Tasks) > 1
	if kind == obstacle.None && b.Status < http.StatusMultipleChoices && !full {
		if err := noticeError(obstacle.Notice(shown)); err != nil {
			return "", false, err
		}
	}
	switch {
	case kind == obstacle.Challenge:
		return "", false, Challenged(sign)
	case kind == obstacle.Gate && (!all || slices.ContainsFunc(p.Yield.Items, quotesGate)):
		return "", false, gated(sign, request)
	case kind == obstacle.Shell && !all:
		return sign, false, nil
	case request.Render != nil && b.Rendered == "" && (!all || slices.ContainsFunc(p.Yield.Items, quotesPlaceholder)) && obstacle.Pending(shown.Tree):
		return "a part of it is still loading", true, nil
	case none && obstacle.Scripted(shown.Tree):
		return "no selector matched, and it runs scripts", true, nil
	}
	return "", false, nil
}

// noticeError fails a page that only says that the site is in trouble, or that there is no such page.
func noticeError(kind obstacle.Kind) error {
	switch kind {
	case obstacle.Trouble:
		return taskerr.Fail(outcome.ErrorPage, "the site answered with a notice that it is busy, broken or closed for maintenance")
	case obstacle.NotFound:
		return taskerr.Fail(outcome.Soft404, "the site answered with a page that says that there is no such page")
	default:
		return nil
	}
}

// whyEmpty is workflow.Answer.WhyEmpty for a page. html is nil if it was not served as HTML.
func whyEmpty(html *HTML, text []byte) func() (noItems, trouble bool) {
	return func() (bool, bool) {
		var kind obstacle.Kind
		if html != nil {
			kind = obstacle.WhyEmpty(html.Tree)
		} else {
			kind = obstacle.WhyEmpty(dom.Parse(string(text), dom.Options{}))
		}
		return kind == obstacle.NoItems, kind == obstacle.Trouble
	}
}

// Progress says how far a rendered HTML page has come.
func Progress(b *Body) obstacle.State { return obstacle.Progress(obstaclePage(b, &b.Parsed.HTML.Page)) }

// Challenge returns the failure for the start of an error page that tests for robots, or nil.
func Challenge(b *Body) *taskerr.Error {
	tree := dom.Parse(string(b.Bytes), dom.Options{})
	defer tree.Release()
	if kind, sign := obstacle.Detect(obstacle.Page{Status: b.Status, Header: b.Header, Tree: tree}); kind == obstacle.Challenge {
		return Challenged(sign)
	}
	return nil
}

// Challenged returns the failure for a page that tests for robots.
func Challenged(sign string) *taskerr.Error {
	return taskerr.Fail(outcome.Challenged, "the site answered with a test for robots ("+sign+")")
}

func quotesGate(item workflow.Item) bool {
	return obstacle.HasGateWording(item.Title + "\n" + item.Content + "\n" + item.Metadata)
}

func quotesPlaceholder(item workflow.Item) bool {
	return obstacle.HasPendingWording(item.Title + "\n" + item.Content + "\n" + item.Metadata)
}

func gated(sign string, request *workflow.Request) error {
	advice := `to pass it, set "gates": true and "method": "auto"`
	switch {
	case request.Gates != nil && request.Render == nil:
		advice = `give its cookies in gates.cookies, or set "method": "auto" to have a browser confirm it`
	case request.Gates != nil:
		advice = "it could not be passed, so give its cookies in gates.cookies"
	}
	return taskerr.Fail(outcome.Gated, "the site answered with an age or consent gate ("+sign+"); "+advice)
}

// LoginCandidate parses a body that is not read as a page, but may be a login page in its place. It
// returns nil unless that is HTML. The caller releases the page.
func LoginCandidate(b *Body) *page.Page {
	body := b.Bytes[:min(len(b.Bytes), MaxLoginPage)]
	if start := bytes.TrimLeft(body, "\ufeff \t\r\n"); len(start) == 0 || start[0] == '{' || start[0] == '[' || b.Media() != page.HTML {
		return nil
	}
	return new(page.Read(body, b.Header.Get("Content-Type"), b.URL, page.Options{Links: true}))
}

// Outage returns a passing failure if the answer to a sign-in is a notice that the site is in
// trouble, which says nothing of the credentials.
func Outage(b *Body) error {
	shown := LoginCandidate(b)
	if shown == nil {
		return nil
	}
	defer shown.Release()
	if login.IsPage(b.URL, shown) || obstacle.Notice(obstaclePage(&Body{}, shown)) != obstacle.Trouble {
		return nil
	}
	return taskerr.Fail(outcome.ErrorPage, "the site answered with a notice that it is in trouble")
}

// shortPrint returns frontier.Result.ShortPrint for a page that is stored whole.
func (r *Reader) shortPrint(b *Body, items []workflow.Item) uint64 {
	html := b.Parsed.HTML
	if html == nil || len(items) != 1 || items[0].Key != "" || len(r.understand(b, html).OwnText()) > maxShortPage {
		return 0
	}
	hash := xxh3.New()
	_, _ = hash.WriteString(b.URL.Host() + "\n" + html.Title + "\n")
	for word := range strings.FieldsSeq(html.Text) {
		if perRequest := len(word) >= minReference || strings.Contains(word, ":"); !perRequest || !strings.ContainsFunc(word, unicode.IsDigit) {
			_, _ = hash.WriteString(word + " ")
		}
	}
	if all, _ := b.Parsed.Matched(); all { // its values may be in attributes
		_, _ = hash.WriteString(items[0].Fields)
	}
	return hash.Sum64() | 1
}
