package product

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/controlplane/internal/catalog/namematch"
)

// maxCandidacies is how many products one page can be a candidate of.
const maxCandidacies = 5

// Sighting is a product as one record has it.
type Sighting struct {
	Source
	// Brand may or may not be part of the name.
	Brand string
	// Award is set by a competition's record that names one.
	Award *Award
}

// Writer adds the sightings of one job to the catalog. Its transaction must hold a lock that all
// of the tenant's writers take, or two could make the same product.
type Writer struct {
	Tx          pgx.Tx
	Tenant      uuid.UUID
	Website     *uuid.UUID
	ProductType string
	Vocabulary  namematch.Vocabulary
	// Discovers is the discovery source of the products that it makes. If it is empty, it makes none.
	Discovers string
}

// Effect is what came of a sighting.
type Effect int

// A sighting is Unused if it is like no product, and made none.
const (
	Unused Effect = iota
	Unsure
	Matched
	Created
)

// Add merges a sighting into the one product that it surely is, or else makes a product of it, and
// keeps it as a candidate of those that it may be. name is that of its product, if it has one.
func (w Writer) Add(ctx context.Context, s Sighting) (effect Effect, name string, err error) {
	fullName := w.fullName(s)
	parsed := w.Vocabulary.Parse(fullName)
	if parsed.IsZero() {
		return Unused, "", nil
	}
	same, doubtful, err := w.match(ctx, wanted{s.URL, parsed, parsed})
	// The brand may be the name of an owner, which other pages leave out.
	if bare := w.Vocabulary.Parse(s.Name); err == nil && same == nil && fullName != s.Name && bare.HasWords() {
		same, _, err = w.match(ctx, wanted{s.URL, bare, parsed})
	}
	if err != nil {
		return Unused, "", err
	}

	var batch pgx.Batch
	if effect = Matched; same == nil {
		if effect = w.doubt(&batch, s, doubtful); w.Discovers != "" {
			if same, err = w.create(ctx, fullName, parsed, s.JobID); err != nil {
				return Unused, "", err
			}
			effect = Created
		}
	}
	if same != nil {
		name = same.Name
		w.merge(&batch, same.Num, s)
	}
	return effect, name, w.Tx.SendBatch(ctx, &batch).Close()
}

func (w Writer) fullName(s Sighting) string {
	if s.Brand == "" || w.Vocabulary.Mentions(s.Name, s.Brand) {
		return s.Name
	}
	return s.Brand + " " + s.Name
}

func (w Writer) create(ctx context.Context, name string, parsed namematch.Name, job uuid.UUID) (*known, error) {
	made := &known{Name: name}
	err := w.Tx.QueryRow(ctx, `
		INSERT INTO products (tenant_id, product_type, name, status, discovery_source, job_id, website_id, key, numbers, terms, letters)
		VALUES ($1, $2, $3, 'skeleton', $4, $5, $6, $7, $8, $9, $10) RETURNING num`,
		w.Tenant, w.ProductType, name, w.Discovers, job, w.Website, w.key(parsed), parsed.Numbers(), parsed.Terms(), letters(name)).Scan(&made.Num)
	return made, err
}

func (w Writer) merge(batch *pgx.Batch, product int64, s Sighting) {
	w.keepSource(batch, product, s)
	w.takeFromOthers(batch, product, s)
	batch.Queue(`UPDATE products SET updated_at = now(), status = CASE WHEN $2 THEN status ELSE 'enriched' END WHERE num = $1`,
		product, w.Discovers == ByCompetition)
	// A wider vocabulary may have settled an earlier doubt.
	batch.Queue(`DELETE FROM product_sources WHERE product = $1 AND key = $2`, product, sourceKey(s.URL, s.Name))
	if a := s.Award; a != nil {
		fold := func(text string) string { return strings.Join(namematch.Words(text), " ") }
		key := uuid.NewSHA1(uuid.NameSpaceOID, fmt.Appendf(nil, "%s|%d|%s|%s", fold(a.Competition), a.Year, fold(a.Award), fold(a.Category)))
		batch.Queue(`INSERT INTO awards (product, key, competition, year, award, category, url) VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
			product, key, a.Competition, a.Year, a.Award, a.Category, a.URL)
	}
}

// takeFromOthers takes a sighting from a product that a narrower vocabulary gave it to, and deletes
// that product if no other page tells of it.
func (w Writer) takeFromOthers(batch *pgx.Batch, product int64, s Sighting) {
	batch.Queue(`
		WITH taken AS (
			DELETE FROM product_sources s USING products p
			WHERE s.key = $2 AND s.full_name = $3 AND s.product <> $1 AND p.num = s.product AND p.tenant_id = $4 AND p.product_type = $5
			RETURNING s.product, s.url
		), unawarded AS (DELETE FROM awards a USING taken t WHERE (a.product, a.url) = (t.product, t.url))
		DELETE FROM products p USING taken t
		WHERE p.num = t.product AND NOT EXISTS (SELECT FROM product_sources WHERE product = p.num AND doubt = '' AND key <> $2)`,
		product, sourceKey(s.URL, ""), w.fullName(s), w.Tenant, w.ProductType)
}

// doubt keeps a source as a candidate of the products that it may be.
func (w Writer) doubt(batch *pgx.Batch, s Sighting, products []known) (effect Effect) {
	for _, p := range products[:min(len(products), maxCandidacies)] {
		// What one site lists as two things is two things.
		if p.JobID != s.JobID || w.Discovers == BySearch {
			s.Doubt, effect = p.doubt, Unsure
			w.keepSource(batch, p.Num, s)
		}
	}
	return effect
}

func (w Writer) keepSource(batch *pgx.Batch, product int64, s Sighting) {
	key := sourceKey(s.URL, "")
	if s.Doubt != "" {
		key = sourceKey(s.URL, s.Name)
	}
	batch.Queue(`
		INSERT INTO product_sources (product, key, url, name, doubt, attributes, price, currency, availability, page_id, job_id, seen_at, full_name)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
		ON CONFLICT (product, key) DO UPDATE SET name = $4, doubt = $5, attributes = $6, price = $7, currency = $8, availability = $9,
			page_id = $10, job_id = $11, seen_at = $12, full_name = $13
		WHERE product_sources.seen_at <= $12`,
		product, key, s.URL, s.Name, s.Doubt, s.Attributes, s.Price, s.Currency, s.Availability, s.PageID, s.JobID, s.SeenAt, w.fullName(s))
}

func sourceKey(url, name string) uuid.UUID {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte(url+"\n"+name))
}
