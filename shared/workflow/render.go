package workflow

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/selector"
	"github.com/trawl/trawl/shared/weburl"
)

var defaultViewport = config.Viewport{Width: 1920, Height: 1080}

// browser is a step's browser keys, compiled. A nil browser is that of a step that never uses one.
type browser struct {
	*config.Browser
	// cookies and values hold the text of each of Cookies and of Actions.
	cookies, values []text
	// selectors holds that of each of Actions.
	selectors []string
}

// browser compiles a step's browser keys, and lays the headers among them over those above.
func (c *compiler) browser(path string, step int, from *config.Browser, above access) (*browser, access) {
	if c.job.Fetcher(step) == config.MethodHTTP {
		return nil, above
	}
	b := &browser{Browser: from}
	for i, cookie := range from.Cookies {
		b.cookies = append(b.cookies, c.text(fault.Index(path+".cookies", i)+".value", cookie.Value))
	}
	for i, action := range from.Actions {
		b.values = append(b.values, c.text(fault.Index(path+".actions", i)+".value", action.Value))
		at := fault.Index(path+".actions", i) + ".selector"
		source := c.fixed(at, action.Selector)
		if err := selector.CheckBrowserCSS(source); err != nil {
			c.faults.Add(at, "%v", err)
		} else if action.Selector != "" && strings.TrimSpace(source) == "" {
			c.faults.Add(at, "is empty once it is filled in")
		}
		b.selectors = append(b.selectors, source)
	}
	a := above.withHeaders(c.texts(path+".extra_headers", from.ExtraHeaders))
	if from.UserAgent != "" {
		a.headers["User-Agent"] = c.text(path+".user_agent", from.UserAgent)
	}
	return b, a
}

// texts returns all that the browser gives a page beside the request.
func (b *browser) texts() []text {
	if b == nil {
		return nil
	}
	return slices.Concat(b.cookies, b.values)
}

// fill returns all that bears on what the browser shows.
func (b *browser) fill(sc *scope) *Render {
	r := &Render{
		WaitUntil: cmp.Or(b.WaitUntil, "networkidle"), Viewport: *cmp.Or(b.Viewport, &defaultViewport),
		JavaScript: b.runsScripts(), Images: b.ImagesEnabled == nil || *b.ImagesEnabled,
	}
	for i, cookie := range b.Cookies {
		cookie.Value, cookie.Path = sc.cookie(b.cookies[i]), cmp.Or(cookie.Path, "/")
		r.Cookies = append(r.Cookies, cookie)
	}
	for i, action := range b.Actions {
		action.Selector, action.Value = b.selectors[i], sc.text(b.values[i])
		if action.Type == "scroll" {
			action.Direction, action.Count = cmp.Or(action.Direction, "bottom"), cmp.Or(action.Count, 1)
		}
		r.Actions, r.TypesSecret = append(r.Actions, action), r.TypesSecret || b.values[i].uses(isSecret)
	}
	if b.Scrolls() {
		r.Scroll = new(*b.InfiniteScroll)
	}
	if b.TakesScreenshot() {
		r.Screenshot = new(*b.Screenshot)
	}
	return r
}

func (b *browser) runsScripts() bool {
	return b == nil || b.JavascriptEnabled == nil || *b.JavascriptEnabled
}

// needsOrigin reports whether the browser has something to give that is only for a Configured origin.
func (b *browser) needsOrigin() bool {
	return b != nil && (slices.ContainsFunc(b.Cookies, isForOwnHost) || slices.ContainsFunc(b.values, func(t text) bool { return t.uses(isSecret) }))
}

func isForOwnHost(cookie config.BrowserCookie) bool { return cookie.Domain == "" }

// render returns what a browser does with a task at u, or nil.
func (p *Program) render(s *step, u weburl.URL, sc *scope) *Render {
	if s.browser == nil {
		return nil
	}
	r, limits := s.browser.fill(sc), &p.job.Global.Timeout
	if !p.Configured(u) {
		r.Cookies = slices.DeleteFunc(r.Cookies, isForOwnHost)
		if r.TypesSecret {
			sc.fail("a fill action holds an ENV value, and %s is not an origin that the config names; name it in base_url or the step's url", u.Origin())
		}
	}
	r.PageLoad, r.SelectorWait = cmp.Or(s.timeout(), limits.PageLoad).Duration(), limits.SelectorWait.Duration()
	r.Items, r.Clicks = s.extractor.itemSelector(), sc.input.Page.Clicks
	if g := s.pager; g.is(nextButton) {
		r.Next, r.WaitAfterClick = cmp.Or(g.next, g.link).source, time.Duration(g.WaitAfterClick)*time.Millisecond
	}
	return r
}

// itemSelector returns the CSS selector of the elements that each hold all of one item, or "".
func (x *extractor) itemSelector() string {
	switch {
	case x.json:
	case x.elements != nil:
		return x.elements.CSS()
	case x.lists && x.urlField != "" && len(x.fields) == 1:
		return x.fields[0].CSS()
	}
	return ""
}

// gates returns how a task at u may pass a gate, or nil.
func (p *Program) gates(u weburl.URL, sc *scope) *Gates {
	if !p.job.Gates.Enabled {
		return nil
	}
	g := &Gates{Birth: p.job.Gates.Birth()}
	if p.Configured(u) {
		g.Cookie = strings.Join(cookiePairs(p.gateCookies, sc), "; ")
	}
	return g
}

func cookiePairs(cookies map[string]text, sc *scope) (pairs []string) {
	for _, name := range slices.Sorted(maps.Keys(cookies)) {
		pairs = append(pairs, name+"="+sc.cookie(cookies[name]))
	}
	return pairs
}
