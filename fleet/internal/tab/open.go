package tab

import (
	"net/url"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"github.com/trawl/trawl/functions/render"
)

// open makes the context, its page and the session, and subscribes to their events.
func (t *Tab) open(browser playwright.Browser, profile render.Profile) error {
	options, err := t.contextOptions(browser, profile)
	if err != nil {
		return err
	}
	if t.conn.browserContext, err = browser.NewContext(options); err != nil {
		return err
	}
	if t.conn.page, err = t.conn.browserContext.NewPage(); err != nil {
		return err
	}
	if t.conn.session, err = t.conn.browserContext.NewCDPSession(t.conn.page); err != nil {
		return err
	}
	var tree struct {
		FrameTree struct{ Frame struct{ ID string } }
	}
	if err := exchange(t.conn.session, "Page.getFrameTree", nil, &tree); err != nil {
		return err
	}
	t.monitor.frame.id = tree.FrameTree.Frame.ID

	// Playwright itself dismisses dialogs, as long as nobody listens for them.
	t.conn.page.OnCrash(func(playwright.Page) { t.Lose(render.Crashed) })
	t.conn.page.OnClose(func(playwright.Page) { t.Lose(render.BrowserDied) })
	t.conn.browserContext.OnPage(func(popup playwright.Page) {
		t.conn.spawn(func() { _ = popup.Close() }) // it may have closed itself
	})
	t.monitor.watchFrame()
	t.monitor.watchTraffic()
	on(t.conn, "Fetch.requestPaused", t.monitor.paused)

	if err := exchange(t.conn.session, "Page.enable", nil, nil); err != nil {
		return err
	}
	// No body is read through the Network domain, so it need keep none.
	if err := exchange(t.conn.session, "Network.enable", params{"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1}, nil); err != nil {
		return err
	}
	return exchange(t.conn.session, "Fetch.enable", t.monitor.patterns(nil), nil)
}

func (t *Tab) contextOptions(browser playwright.Browser, profile render.Profile) (playwright.BrowserNewContextOptions, error) {
	agent, err := userAgent(browser, profile)
	options := playwright.BrowserNewContextOptions{
		UserAgent:         &agent,
		JavaScriptEnabled: &profile.JavaScript,
		IgnoreHttpsErrors: new(profile.TLS.InsecureSkipVerify || t.nav.proxy != nil && t.nav.proxy.VerifiesTLS()),
		AcceptDownloads:   new(false),
		ServiceWorkers:    playwright.ServiceWorkerPolicyBlock,
	}
	if size := profile.Viewport; size.Width > 0 && size.Height > 0 {
		options.Viewport = &playwright.Size{Width: size.Width, Height: size.Height}
	}
	switch {
	case t.nav.proxy != nil:
		// Unless it is told not to, Chromium goes around a proxy to loopback addresses.
		options.Proxy = &playwright.Proxy{Server: t.nav.proxy.URL(), Bypass: new("<-loopback>")}
	case profile.Proxy != nil:
		options.Proxy = siteProxy(profile.Proxy)
	}
	return options, err
}

func siteProxy(u *url.URL) *playwright.Proxy {
	// Chromium knows no socks5h, and always leaves names to a SOCKS proxy.
	proxy := &playwright.Proxy{Server: strings.TrimSuffix(u.Scheme, "h") + "://" + u.Host}
	if u.User != nil {
		password, _ := u.User.Password()
		proxy.Username, proxy.Password = new(u.User.Username()), &password
	}
	return proxy
}

func userAgent(browser playwright.Browser, profile render.Profile) (string, error) {
	if profile.UserAgent != "" {
		return profile.UserAgent, nil
	}
	session, err := browser.NewBrowserCDPSession()
	if err != nil {
		return "", err
	}
	var version struct{ UserAgent string }
	if err := exchange(session, "Browser.getVersion", nil, &version); err != nil {
		return "", err
	}
	return strings.TrimSpace(version.UserAgent + " " + profile.Agent), session.Detach()
}
