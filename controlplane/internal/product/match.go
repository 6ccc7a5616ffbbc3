package product

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/controlplane/internal/namematch"
)

// compared is how many of the likeliest products a name is compared with.
const compared = 50

// known is a stored product, as a match needs it.
type known struct {
	Num   int64
	Name  string
	JobID uuid.UUID
	// held says that the page is already one of its sources.
	held  bool
	doubt string
}

func (w Writer) key(name namematch.Name) uuid.UUID {
	return uuid.NewSHA1(w.Tenant, []byte(w.ProductType+"\n"+name.Key()))
}

// match returns the one product that a name surely is, or else those that it may be, likeliest first.
func (w Writer) match(ctx context.Context, url string, name namematch.Name) (same *known, doubtful []known, err error) {
	sure, _, err := w.compare(ctx, url, name, `key = $2 ORDER BY num`, w.key(name))
	if err == nil && len(sure) == 0 {
		sure, doubtful, err = w.compare(ctx, url, name, `terms && $2 AND tenant_id = $3 AND product_type = $4 AND numbers = $5
			ORDER BY (SELECT count(*) FROM unnest(terms) term WHERE term = ANY($2)) DESC, cardinality(terms), num LIMIT $6`,
			name.Terms(), w.Tenant, w.ProductType, name.Numbers(), compared)
	}
	// Of several, only one with this page or these very words will do. Otherwise each reading of a
	// page that fits several would make another product.
	for i, p := range sure {
		if len(sure) == 1 || p.held || w.Vocabulary.Parse(p.Name).Key() == name.Key() {
			return &sure[i], nil, nil
		}
		sure[i].doubt = "its name fits more than one product"
	}
	return nil, append(sure, doubtful...), err
}

// compare reads stored names with today's vocabulary, which may not be the one that they were indexed with.
func (w Writer) compare(ctx context.Context, url string, name namematch.Name, where string, args ...any) (sure, doubtful []known, err error) {
	var p known
	rows, _ := w.Tx.Query(ctx, `SELECT num, name, job_id, EXISTS (SELECT FROM product_sources s WHERE s.product = num AND s.key = $1) FROM products WHERE `+where,
		append([]any{sourceKey(url, "")}, args...)...)
	_, err = pgx.ForEachRow(rows, []any{&p.Num, &p.Name, &p.JobID, &p.held}, func() error {
		var verdict namematch.Verdict
		if verdict, p.doubt = namematch.Compare(name, w.Vocabulary.Parse(p.Name)); verdict == namematch.Same {
			sure = append(sure, p)
		} else if verdict == namematch.Unsure {
			doubtful = append(doubtful, p)
		}
		return nil
	})
	return sure, doubtful, err
}
