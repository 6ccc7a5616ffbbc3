package discovery

// A brand is listed with its hub's link, and that site's home page is checked. If it has no link or
// the check fails, it is searched for, and listed again with the results.

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/catalog/product"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/weburl"
)

const brandsPerTurn = 50

// brand is a row of brands.
type brand struct {
	Num        int64
	Name       string
	Candidates []string
	// Searched says that the candidates come from a search.
	Searched bool
	// Detail says why each site so far was passed over.
	Detail string
}

func (b *brand) passOver(why string) {
	b.Detail = strings.TrimPrefix(b.Detail+"; "+why, "; ")
}

// listBrand takes in a hub's record. A brand that already has a website is left at that.
func (t *turn) listBrand(ctx context.Context, record records.Record) (product.Effect, error) {
	f := fieldsOf(record)
	b := brand{Name: f.take(config.BrandField), Candidates: []string{}}
	name := t.vocabulary.Parse(b.Name)
	if name.IsZero() {
		return product.Unused, nil
	}
	if link, outside := outsideLink(record.FinalURL, f.raw(config.LinkField)); outside {
		if b.Detail = t.disowned(link); b.Detail == "" {
			b.Candidates = []string{homeOf(link)}
		}
	}
	// A hub may list a brand twice, and link it only once.
	var known bool
	err := t.tx.QueryRow(ctx, `
		WITH earlier AS (SELECT (SELECT website_id FROM brands b JOIN websites w ON w.id = b.website_id WHERE b.key = $2 AND w.status <> 'deleted' LIMIT 1) AS website)
		INSERT INTO brands (payer, key, name, state, candidates, website_id, detail)
		SELECT $1, $2, $3, CASE WHEN website IS NULL THEN 'listed' ELSE 'known' END, $4, website, CASE WHEN website IS NULL THEN $5 ELSE '' END FROM earlier
		ON CONFLICT (payer, key) DO UPDATE SET candidates = brands.candidates || ARRAY(SELECT unnest($4::text[]) EXCEPT SELECT unnest(brands.candidates))
		RETURNING state = 'known' OR xmax <> 0`,
		t.job.Payer, uuid.NewSHA1(t.job.TenantID, []byte(t.config.Discovery.ProductType+"\n"+name.Key())), b.Name, b.Candidates, b.Detail).Scan(&known)
	if known {
		return product.Matched, err
	}
	return product.Created, err
}

// outsideLink reads a link as its page has it, or as a bare domain, and reports whether it leaves the page's site.
func outsideLink(page, link string) (weburl.URL, bool) {
	base, err := weburl.Parse(page)
	if link = strings.TrimSpace(link); err != nil || link == "" {
		return weburl.URL{}, false
	}
	u, err := weburl.ParseTyped(link)
	if err != nil || strings.HasPrefix(link, "/") {
		u, err = base.Resolve(link)
	}
	return u, err == nil && siteOf(u) != siteOf(base)
}

func (t *turn) brands(ctx context.Context, where string, args ...any) ([]brand, error) {
	return database.All[brand](ctx, t.tx, `SELECT num, name, candidates, subject IS NOT NULL, detail FROM brands WHERE payer = $1 AND `+where+` ORDER BY num LIMIT $2`,
		append([]any{t.job.Payer, brandsPerTurn}, args...)...)
}

func (t *turn) move(b brand, state string) {
	t.batch.Queue(`UPDATE brands SET state = $2, candidates = $3, detail = $4 WHERE num = $1`, b.Num, state, b.Candidates, b.Detail)
}

// giveUpOrSearch deals with a brand that has no candidate left.
func (t *turn) giveUpOrSearch(b brand) {
	if b.Searched {
		t.move(b, "missed")
		return
	}
	t.move(b, "searching")
	t.batch.Queue(`UPDATE brands SET subject = $2 WHERE num = $1`, b.Num, t.askAbout(t.config.Discovery.Searches.WithDefaults().Official, b.Name))
}

// addCandidates has the job fetch the home pages that listed brands may have.
func (t *turn) addCandidates(ctx context.Context) (did bool, err error) {
	listed, err := t.brands(ctx, `state = 'listed'`)
	if len(listed) == 0 {
		return false, err
	}
	var urls []string
	for _, b := range listed {
		if urls = append(urls, b.Candidates...); len(b.Candidates) > 0 {
			t.move(b, "checking")
		} else {
			t.giveUpOrSearch(b)
		}
	}
	return true, t.add(ctx, frontier.Input{URLs: urls})
}

// takeBrandResults lists again the brands whose searches have been answered.
func (t *turn) takeBrandResults(ctx context.Context) (did bool, err error) {
	failed, err := t.tx.Exec(ctx, `UPDATE brands b SET state = 'missed', detail = concat_ws('; ', nullif(b.detail, ''), 'the search failed: ' || s.detail)
		FROM searches s WHERE b.payer = $1 AND b.state = 'searching' AND s.payer = $1 AND s.subject = b.subject AND s.state = 'failed'`, t.job.Payer)
	if err != nil {
		return false, err
	}
	answers, err := t.takeAnswers(ctx)
	if err != nil {
		return false, err
	}
	for _, a := range answers {
		searching, err := t.brands(ctx, `subject = $3`, a.Subject)
		if err != nil {
			return false, err
		}
		for _, b := range searching {
			t.move(t.withResults(b, a.Results), "listed")
		}
	}
	return len(answers) > 0 || failed.RowsAffected() > 0, nil
}

func (t *turn) withResults(b brand, results []string) brand {
	tried := b.Candidates
	b.Candidates = []string{}
	for _, link := range results {
		u, err := weburl.Parse(link)
		if err == nil && t.disowned(u) == "" && !slices.Contains(tried, homeOf(u)) && len(b.Candidates) < t.resultsPerSearch() {
			b.Candidates, tried = append(b.Candidates, homeOf(u)), append(tried, homeOf(u))
		}
	}
	if len(b.Candidates) == 0 {
		b.passOver("the search found no site that could be its own")
	}
	return b
}
