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
	if t.browserContext, err = browser.NewContext(options); err != nil {
		return err
	}
	if t.page, err = t.browserContext.NewPage(); err != nil {
		return err
	}
	if t.session, err = t.browserContext.NewCDPSession(t.page); err != nil {
		return err
	}
	var tree struct {
		FrameTree struct{ Frame struct{ ID string } }
	}
	if err := exchange(t.session, "Page.getFrameTree", nil, &tree); err != nil {
		return err
	}
	t.frame.id = tree.FrameTree.Frame.ID

	// Playwright itself dismisses dialogs, as long as nobody listens for them.
	t.page.OnCrash(func(playwright.Page) { t.Lose(render.Crashed) })
	t.page.OnClose(func(playwright.Page) { t.Lose(render.BrowserDied) })
	t.browserContext.OnPage(func(popup playwright.Page) {
		t.spawn(func() { _ = popup.Close() }) // it may have closed itself
	})
	t.watchFrame()
	t.watchTraffic()
	on(t, "Fetch.requestPaused", t.paused)

	if err := exchange(t.session, "Page.enable", nil, nil); err != nil {
		return err
	}
	// No body is read through the Network domain, so it need keep none.
	if err := exchange(t.session, "Network.enable", params{"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1}, nil); err != nil {
		return err
	}
	return exchange(t.session, "Fetch.enable", t.patterns(nil), nil)
}

func (t *Tab) contextOptions(browser playwright.Browser, profile render.Profile) (playwright.BrowserNewContextOptions, error) {
	agent, err := userAgent(browser, profile)
	options := playwright.BrowserNewContextOptions{
		UserAgent:         &agent,
		JavaScriptEnabled: &profile.JavaScript,
		IgnoreHttpsErrors: new(profile.TLS.InsecureSkipVerify || t.proxy != nil && t.proxy.VerifiesTLS()),
		AcceptDownloads:   new(false),
		ServiceWorkers:    playwright.ServiceWorkerPolicyBlock,
	}
	if size := profile.Viewport; size.Width > 0 && size.Height > 0 {
		options.Viewport = &playwright.Size{Width: size.Width, Height: size.Height}
	}
	switch {
	case t.proxy != nil:
		// Unless it is told not to, Chromium goes around a proxy to loopback addresses.
		options.Proxy = &playwright.Proxy{Server: t.proxy.URL(), Bypass: new("<-loopback>")}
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
