package ledger

import (
	"context"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/secretshape"
)

// maxCookies is how many of a site's newest cookies a job keeps, about as many as a browser does.
const maxCookies = 180

// Cookie is a cookie that a site set during a job. See dropCookies for how long it is kept.
type Cookie struct {
	// Site is the registrable domain, which bounds the hosts that the cookie can reach.
	Site string
	// Identity is its domain, path and name: a later cookie with the same replaces it.
	Identity string
	// URL and Header are the response's URL and its Set-Cookie value.
	URL    string
	Header string
	SetAt  time.Time
}

// Cookies returns a job's cookies for the given sites, oldest first and without Identity.
func (l *Ledger) Cookies(ctx context.Context, plan *Plan, sites []string) ([]Cookie, error) {
	return collect(ctx, l.db, func(row pgx.CollectableRow) (c Cookie, err error) {
		var header []byte
		err = row.Scan(&c.Site, &c.URL, &header, &c.SetAt)
		c.Header = string(header)
		return c, err
	}, `
		SELECT site, url, header, set_at FROM unnest($2::text[]) AS wanted,
			LATERAL (SELECT * FROM cookies WHERE job = $1 AND site = wanted OFFSET 0) c
		ORDER BY set_at`, plan.Num, sites)
}

func (c *change) stageCookies(cookies []Cookie) {
	sites := map[string]bool{}
	for _, cookie := range cookies {
		sites[cookie.Site] = true
		c.statements.Queue(`
			INSERT INTO cookies (job, site, key, url, header, set_at) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (job, site, key) DO UPDATE SET url = excluded.url, header = excluded.header, set_at = excluded.set_at
			WHERE cookies.set_at <= excluded.set_at`,
			c.job.Num, cookie.Site, keyOf("cookie", cookie.Identity), cookie.URL, []byte(cookie.Header), cookie.SetAt)
	}
	for site := range sites {
		c.statements.Queue(`
			DELETE FROM cookies WHERE ctid = ANY(ARRAY(SELECT ctid FROM cookies WHERE job = $1 AND site = $2 ORDER BY set_at DESC OFFSET $3))`,
			c.job.Num, site, maxCookies)
	}
}

// dropCookies deletes the cookies of a job that has ended. If it may be retried, those stay that are
// settings, such as a currency, so that the retry reads the site as the job did. Sessions and ids never do.
func (c *change) dropCookies(ctx context.Context) error {
	var (
		id       key
		header   []byte
		settings = []key{}
		err      error
	)
	if c.job.Tally.In(outcome.Failed) > 0 {
		rows, _ := c.tx.Query(ctx, `SELECT key, header FROM cookies WHERE job = $1 LIMIT $2`, c.job.Num, chunk)
		_, err = pgx.ForEachRow(rows, []any{&id, &header}, func() error {
			if cookie, err := http.ParseSetCookie(string(header)); err == nil && isSetting(cookie) {
				settings = append(settings, id)
			}
			return nil
		})
	}
	c.statements.Queue(`DELETE FROM cookies WHERE job = $1 AND key <> ALL($2)`, c.job.Num, settings)
	return err
}

func isSetting(c *http.Cookie) bool {
	return !secretshape.NamesSession(c.Name) && !secretshape.NamesSecret(c.Name) && !secretshape.IsRandom(c.Value)
}
