package discovery

import (
	"cmp"
	"context"
	"fmt"

	"github.com/trawl/trawl/controlplane/internal/catalog/product"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
)

// recordsPerTurn bounds how long a turn holds its tenant's lock.
const recordsPerTurn = 128

// reader takes one record into the catalog.
type reader func(context.Context, records.Record) (product.Effect, error)

// readRecords reads some of the records after seen.
func (t *turn) readRecords(ctx context.Context, seen int64) error {
	records, err := t.Records.Records(ctx, t.job.Num, seen, min(seen+recordsPerTurn, t.job.LastRecord))
	if err != nil {
		return err
	} else if len(records) == 0 {
		return fmt.Errorf("it counts a record %d that is not there", seen+1)
	}
	read, err := t.reader(ctx)
	if err != nil {
		return err
	}
	effects := map[product.Effect]int{}
	for _, record := range records {
		effect, err := read(ctx, record)
		if err != nil {
			return fmt.Errorf("record %s: %w", record.ID, err)
		}
		effects[effect]++
		seen = record.Seq
	}
	t.batch.Queue(`UPDATE discoveries SET seen = $2, created = created + $3, matched = matched + $4, unsure = unsure + $5, unused = unused + $6 WHERE job = $1`,
		t.job.Num, seen, effects[product.Created], effects[product.Matched], effects[product.Unsure], effects[product.Unused])
	return nil
}

// reader returns what this job's records are read by.
func (t *turn) reader(ctx context.Context) (reader, error) {
	catalog := product.Writer{
		Tx: t.tx, Tenant: t.job.TenantID, Website: cmp.Or(t.job.WebsiteID, t.job.ForWebsite),
		ProductType: t.config.Discovery.ProductType, Vocabulary: t.vocabulary,
	}
	switch kind, following := t.config.Discovery.Type, t.config.Following; {
	case kind == config.DiscoveryHub && following: // its pages are only there to be checked
		return func(context.Context, records.Record) (product.Effect, error) { return product.Unused, nil }, nil
	case kind == config.DiscoveryHub:
		return t.listBrand, nil
	case kind == config.DiscoveryCompetition && !following:
		catalog.Discovers = product.ByCompetition
		return func(ctx context.Context, record records.Record) (product.Effect, error) {
			return t.enter(ctx, catalog, record)
		}, nil
	case kind == config.DiscoveryProducts && following:
		catalog.Discovers = product.BySearch
	case kind == config.DiscoveryProducts:
		var fromHub bool
		err := t.tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM websites WHERE id = $1 AND discovery_method = $2)`, t.job.WebsiteID, website.FromHub).Scan(&fromHub)
		if err != nil {
			return nil, err
		}
		if catalog.Discovers = product.ByCrawl; fromHub {
			catalog.Discovers = product.ByHub
		}
	}
	return func(ctx context.Context, record records.Record) (product.Effect, error) {
		effect, _, err := catalog.Add(ctx, sightingOf(record))
		return effect, err
	}, nil
}

// enter takes in a competition's record, and asks for its product's three searches.
func (t *turn) enter(ctx context.Context, catalog product.Writer, record records.Record) (product.Effect, error) {
	competition := t.config.Discovery.Competition
	if record.WebsiteName != nil {
		competition = cmp.Or(competition, *record.WebsiteName)
	} else if u, err := weburl.Parse(record.FinalURL); err == nil {
		competition = cmp.Or(competition, u.Hostname())
	}
	effect, name, err := catalog.Add(ctx, entryOf(record, competition))
	if templates := t.config.Discovery.Searches.WithDefaults(); name != "" {
		for _, template := range []string{templates.Price, templates.Review, templates.Official} {
			t.askAbout(template, name)
		}
	}
	return effect, err
}
