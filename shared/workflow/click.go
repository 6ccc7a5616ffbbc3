package workflow

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"
)

// click is the pointer of a next button that has no link to follow.
type click struct{}

// scriptedButton matches what surely runs a script, where a bare "#" may only mark a last page.
const scriptedButton = `button, [onclick], [href^="javascript:"]`

// A page often takes its next button away while it draws the items. It is given longWait to bring
// it back, or briefWait where something else speaks for the end of the list.
const (
	longWait  = 4 * time.Second
	briefWait = 2 * time.Second
)

// Why a next button cannot be used.
const (
	absent   = "absent"
	hidden   = "hidden"
	disabled = "disabled"
)

// unusable returns what is the matter with the next buttons, or "" if one is live.
func unusable(buttons *goquery.Selection) string {
	switch {
	case buttons.Length() == 0:
		return absent
	case live(buttons).Length() > 0:
		return ""
	case buttons.Not("[hidden]").Length() == 0:
		return hidden
	}
	return disabled
}

func live(buttons *goquery.Selection) *goquery.Selection {
	return buttons.Not(disabledButton).NotFunction(func(_ int, button *goquery.Selection) bool { return looksDisabled(button) })
}

// nextWait is Yield.NextWait for a page that gives no next one.
func (n *nextLink) nextWait() time.Duration {
	g, at := n.step.pager, &n.in.Page
	if !n.page.scripted || n.page.tree == nil || !g.is(nextButton) {
		return 0
	}
	full := n.size() >= at.Size
	switch state := unusable(n.page.search.Find(cmp.Or(g.next, g.link).css, n.page.tree)); {
	case state == "", state == absent && (at.Clicks == 0 || !full):
		return 0
	case state == absent, !full, at.Promise == byLink:
		return briefWait
	}
	return longWait
}

// isUsable reports whether a next button's link leads to another page.
func (n *nextLink) isUsable(ref string) bool {
	u, ok := n.follow(ref)
	if !n.answer.Rendered {
		u, ok = u.WithoutRoute(), ok && !strings.HasPrefix(strings.TrimSpace(ref), "#")
	}
	// With no browser to be had, or where links have led this far, one to the page itself ends the list.
	if n.step.browser == nil || !n.step.pager.is(nextButton) || n.in.Page.Promise == byLink {
		return ok
	}
	return ok && u.Canonical() != n.task.URL.Canonical() && u.Canonical() != n.answer.URL.Canonical()
}

// clicks is given next buttons with no usable link, and reports whether the list goes on by a
// click. If it would and no browser shows the page, the yield says so.
func (n *nextLink) clicks(l *locator, buttons *goquery.Selection) bool {
	g, at := n.step.pager, &n.in.Page
	buttons = live(buttons)
	scripted := buttons.Is(scriptedButton)
	switch {
	case buttons.Length() == 0:
	case !g.is(nextButton):
		if scripted {
			n.warnIncomplete("%q at %s has no link to follow; if a script loads the next page, request what that script does", l.source, n.task.URL)
		}
	case n.answer.Rendered:
		return true
	case scripted || at.Promise != byLink:
		n.yield.NeedsClick, n.yield.Cut = !g.isLast(at), n.yield.Cut || scripted
		n.warn(`%q at %s has no link to follow; if a script loads the next page, use the method "browser" or "auto", which click it`, l.source, n.task.URL)
	}
	return false
}

// looksDisabled knows classes such as "is-disabled" and "pager__next--disabled".
func looksDisabled(button *goquery.Selection) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(button.AttrOr("class", ""))), func(class string) bool {
		return strings.HasSuffix(class, "-disabled") || strings.HasSuffix(class, "_disabled")
	})
}

// clickTask returns the task for the page that one more click shows. All else of the position
// stays, so that a replay makes the very request with which the clicking began.
func (p *paging) clickTask(at position) (Task, error) {
	at.Before, at.Clicks, at.Size, at.Promise = at.Before+1, at.Clicks+1, max(at.Size, p.size()), byClick
	return p.program.newTask(p.step, p.task.URL, p.in.withPosition(at))
}
