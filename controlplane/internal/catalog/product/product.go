// Package product keeps a tenant's catalog. A product holds what each of its pages last said, and
// its attributes are worked out from those when it is read, so that reading a page again doubles
// nothing and the order of pages does not matter.
package product

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/controlplane/internal/catalog/namematch"
	"github.com/trawl/trawl/shared/database"
)

const readAtOnce = 256

// ErrNotFound says that there is no such product, or that it is another tenant's.
var ErrNotFound = errors.New("no such product")

// The statuses. A product is a skeleton while only a competition's results tell of it.
const (
	Skeleton = "skeleton"
	Enriched = "enriched"
)

// How a product was discovered.
const (
	ByCompetition = "competition"
	ByHub         = "hub"
	BySearch      = "search"
	ByCrawl       = "crawl"
)

// Product is a product with all that is known of it.
type Product struct {
	Num             int64
	ID              uuid.UUID
	ProductType     string
	Name            string
	Status          string
	DiscoverySource string
	JobID           uuid.UUID
	WebsiteID       *uuid.UUID
	CreatedAt       time.Time
	UpdatedAt       time.Time

	Awards     []Award  `db:"-"`
	Sources    []Source `db:"-"`
	Candidates []Source `db:"-"`
}

// Award is a competition's verdict. Its Year is 0 if that is not known.
type Award struct {
	Competition string
	Year        int32
	Award       string
	Category    string
	URL         string
}

// Source is what one page says of a product.
type Source struct {
	URL string
	// Name is the page's own for it.
	Name string
	// Doubt is set for a candidate.
	Doubt string
	// Attributes is the text of a JSON object.
	Attributes                    string
	Price, Currency, Availability string
	PageID, JobID                 uuid.UUID
	SeenAt                        time.Time
}

// Catalog reads products.
type Catalog struct{ DB *pgxpool.Pool }

// Filter selects a tenant's products. A field that is not set selects all.
type Filter struct {
	Tenant      uuid.UUID
	ID, Website *uuid.UUID
	// Search holds words that the name must have, in any order and with any accents.
	Search                               string
	ProductType, Status, DiscoverySource string
	After                                int64
	Limit                                int
}

// Get returns one of a tenant's products.
func (c Catalog) Get(ctx context.Context, tenant, id uuid.UUID) (Product, error) {
	found, err := c.List(ctx, Filter{Tenant: tenant, ID: &id, Limit: 1})
	if len(found) == 0 {
		return Product{}, cmp.Or(err, ErrNotFound)
	}
	return found[0], err
}

// Each calls each with all the products that List would give, whatever the limit.
func (c Catalog) Each(ctx context.Context, f Filter, each func(Product) error) error {
	for f.Limit = readAtOnce; ; {
		products, err := c.List(ctx, f)
		if err != nil || len(products) == 0 {
			return err
		}
		for _, p := range products {
			if err := each(p); err != nil {
				return err
			}
			f.After = p.Num
		}
	}
}

// List returns products in the order that they were discovered.
func (c Catalog) List(ctx context.Context, f Filter) (products []Product, err error) {
	var patterns []string
	for _, word := range namematch.Words(f.Search) { // which have no wildcards
		patterns = append(patterns, "%"+word+"%")
	}
	err = database.Snapshot(ctx, c.DB, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
			SELECT num, id, product_type, name, status, discovery_source, job_id, website_id, created_at, updated_at FROM products
			WHERE tenant_id = $1 AND num > $2 AND ($3::uuid IS NULL OR id = $3) AND ($4::uuid IS NULL OR website_id = $4)
				AND $5 IN ('', product_type) AND $6 IN ('', status) AND $7 IN ('', discovery_source) AND letters LIKE ALL (coalesce($8::text[], '{}'))
			ORDER BY num LIMIT $9`,
			pgx.QueryExecModeExec, f.Tenant, f.After, f.ID, f.Website, f.ProductType, f.Status, f.DiscoverySource, patterns, f.Limit)
		if products, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Product]); err != nil || len(products) == 0 {
			return err
		}
		return fill(ctx, tx, products)
	})
	return products, err
}

// fill gives products their awards, sources and candidates.
func fill(ctx context.Context, tx pgx.Tx, products []Product) error {
	var (
		nums  []int64
		byNum = map[int64]*Product{}
		num   int64
		a     Award
		s     Source
	)
	for i, p := range products {
		nums, byNum[p.Num] = append(nums, p.Num), &products[i]
	}
	rows, _ := tx.Query(ctx, `SELECT product, competition, year, award, category, url FROM awards
		WHERE product = ANY($1) ORDER BY year DESC, competition, award, category`, nums)
	_, err := pgx.ForEachRow(rows, []any{&num, &a.Competition, &a.Year, &a.Award, &a.Category, &a.URL}, func() error {
		byNum[num].Awards = append(byNum[num].Awards, a)
		return nil
	})
	if err != nil {
		return err
	}
	rows, _ = tx.Query(ctx, `SELECT product, url, name, doubt, attributes::text, price, currency, availability, page_id, job_id, seen_at
		FROM product_sources WHERE product = ANY($1) ORDER BY url COLLATE "C", name`, nums)
	_, err = pgx.ForEachRow(rows, []any{&num, &s.URL, &s.Name, &s.Doubt, &s.Attributes, &s.Price, &s.Currency, &s.Availability, &s.PageID, &s.JobID, &s.SeenAt}, func() error {
		if p := byNum[num]; s.Doubt == "" {
			p.Sources = append(p.Sources, s)
		} else {
			p.Candidates = append(p.Candidates, s)
		}
		return nil
	})
	return err
}

// letters keeps a space between two numbers, so that a search for 122 does not find "12 2020".
func letters(name string) string {
	var text strings.Builder
	for _, word := range namematch.Words(name) {
		if text.WriteString(word); word[0] <= '9' {
			text.WriteByte(' ')
		}
	}
	return text.String()
}
