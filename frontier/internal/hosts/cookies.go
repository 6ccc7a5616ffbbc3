package hosts

import (
	"context"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/secretshape"
	"github.com/trawl/trawl/shared/setcookie"
)

// maxCookies is how many of a site's newest cookies a job keeps, about as many as a browser does.
const maxCookies = 180

// maxSettings bounds the cookies that outlast a job.
const maxSettings = 5000

// Cookie is a cookie that a site set during a job. See DropCookies for how long it is kept.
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
func (jc JobCache) Cookies(ctx context.Context, job int32, sites []string) ([]Cookie, error) {
	return pg.Collect(ctx, pg.Pinned(jc.DB), scanCookie, `
		SELECT site, url, header, set_at FROM unnest($2::text[]) AS wanted,
			LATERAL (SELECT * FROM cookies WHERE job = $1 AND site = wanted OFFSET 0) c
		ORDER BY set_at`, job, sites)
}

func scanCookie(row pgx.CollectableRow) (c Cookie, err error) {
	var header []byte
	err = row.Scan(&c.Site, &c.URL, &header, &c.SetAt)
	c.Header = string(header)
	return c, err
}

// SaveCookies keeps cookies for a job.
func SaveCookies(batch *pgx.Batch, job int32, cookies []Cookie) {
	sites := map[string]bool{}
	for _, cookie := range cookies {
		sites[cookie.Site] = true
		batch.Queue(`
			INSERT INTO cookies (job, site, key, url, header, set_at) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (job, site, key) DO UPDATE SET url = excluded.url, header = excluded.header, set_at = excluded.set_at
			WHERE cookies.set_at <= excluded.set_at`,
			job, cookie.Site, pg.Key("cookie", cookie.Identity), cookie.URL, []byte(cookie.Header), cookie.SetAt)
	}
	for site := range sites {
		batch.Queue(`
			DELETE FROM cookies WHERE ctid = ANY(ARRAY(SELECT ctid FROM cookies WHERE job = $1 AND site = $2 ORDER BY set_at DESC OFFSET $3))`,
			job, site, maxCookies)
	}
}

// DropCookies deletes the cookies of a job that has ended. If it may be retried, those stay that are
// settings, such as a currency, so that the retry reads the site as the job did. Sessions and ids never do.
func DropCookies(ctx context.Context, q pg.Querier, batch *pgx.Batch, job int32, mayBeRetried bool) error {
	var (
		id       [16]byte
		header   []byte
		settings = [][16]byte{}
		err      error
	)
	if mayBeRetried {
		rows, _ := q.Query(ctx, `SELECT key, header FROM cookies WHERE job = $1 LIMIT $2`, job, maxSettings)
		_, err = pgx.ForEachRow(rows, []any{&id, &header}, func() error {
			if cookie, ok := setcookie.Parse(string(header)); ok && isSetting(cookie) {
				settings = append(settings, id)
			}
			return nil
		})
	}
	batch.Queue(`DELETE FROM cookies WHERE job = $1 AND key <> ALL($2)`, job, settings)
	return err
}

func isSetting(c *http.Cookie) bool {
	return !secretshape.NamesSession(c.Name) && !secretshape.NamesSecret(c.Name) && !secretshape.IsRandom(c.Value)
}
