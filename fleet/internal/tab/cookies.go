package tab

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
)

// Cookies returns all the cookies of the tab's context.
func (t *Tab) Cookies(ctx context.Context) ([]render.Cookie, error) {
	var jar []playwright.Cookie
	err := t.nav.run(ctx, func(ctx context.Context) error {
		return t.nav.call(ctx, func() (err error) {
			jar, err = t.conn.browserContext.Cookies()
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	cookies := make([]render.Cookie, len(jar))
	for i, c := range jar {
		cookies[i] = render.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HttpOnly}
		if c.Expires > 0 {
			cookies[i].Expires = time.Unix(int64(c.Expires), 0)
		}
	}
	return cookies, nil
}

// SetCookies adds cookies to the tab's context, in place of any of the same name, domain and path.
func (t *Tab) SetCookies(ctx context.Context, cookies []render.Cookie) error {
	if len(cookies) == 0 {
		return nil
	}
	jar, names := make([]playwright.OptionalCookie, len(cookies)), make([]string, len(cookies))
	for i, c := range cookies {
		names[i] = c.Name
		jar[i] = playwright.OptionalCookie{Name: c.Name, Value: c.Value, Domain: &c.Domain, Path: new(cmp.Or(c.Path, "/")), Secure: &c.Secure, HttpOnly: &c.HTTPOnly}
		if !c.Expires.IsZero() {
			jar[i].Expires = new(float64(max(c.Expires.Unix(), 1)))
		}
	}
	return t.nav.run(ctx, func(ctx context.Context) error {
		err := t.nav.call(ctx, func() error { return t.conn.browserContext.AddCookies(jar) })
		if isRefusal(err) {
			return final(outcome.ActionFailed, "the browser refuses one of the cookies %s; check their names, values and domains", strings.Join(names, ", "))
		}
		return err
	})
}
