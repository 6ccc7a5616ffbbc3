package api

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// Metrics returns the caller's figures in Prometheus's text format. They come from the database, so
// every control plane gives the same.
func (s *Service) Metrics(ctx context.Context) ([]byte, error) {
	totals, err := s.Store.Totals(ctx, callerOf(ctx).Tenant)
	if err != nil {
		return nil, err
	}
	pages := map[string]int64{}
	text := []byte("# HELP crawl_jobs_total Total number of crawl jobs\n# TYPE crawl_jobs_total counter\n")
	for _, t := range totals {
		text = fmt.Appendf(text, "crawl_jobs_total{website_id=%q,status=%q,job_type=%q} %d\n", t.Website, t.Status, t.JobType, t.Jobs)
		pages[t.Website] += t.Records
	}
	text = append(text, "# HELP crawl_pages_total Total number of pages crawled\n# TYPE crawl_pages_total counter\n"...)
	for _, website := range slices.Sorted(maps.Keys(pages)) {
		text = fmt.Appendf(text, "crawl_pages_total{website_id=%q} %d\n", website, pages[website])
	}
	return text, nil
}
