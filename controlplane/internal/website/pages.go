package website

import (
	"context"

	"github.com/trawl/trawl/frontier/records"
)

// Pages returns some of the pages that are not gone and that the filter selects, and how many it selects in all.
func (s *Store) Pages(ctx context.Context, site Website, f records.PageFilter) ([]records.Summary, int64, error) {
	return records.NewReader(s.db).Summaries(ctx, site.ID, f)
}
