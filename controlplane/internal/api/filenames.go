package api

// This file names downloads.

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unicode"

	"github.com/trawl/trawl/shared/weburl"
)

// maxFileTitle is in bytes, and leaves room for a time and an extension within any file system's 255.
const maxFileTitle = 100

// FileStem returns a file's name less its extension, such as "Tea-shop-2026-03-09-0630". The time is in UTC.
// It has only letters, digits and hyphens, and with the time it is no name that Windows reserves.
func FileStem(title string, at time.Time) string {
	title = strings.ToValidUTF8(title[:min(len(title), maxFileTitle)], "")
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) })
	return cmp.Or(strings.Join(words, "-"), "records") + at.UTC().Format("-2006-01-02-1504")
}

// FileStem names a job's export by what it crawled, and when it was made.
func (s *JobService) FileStem(ctx context.Context, id string) (string, error) {
	job, err := s.job(ctx, id)
	named, err := s.namedJob(ctx, job, err)
	if err != nil {
		return "", err
	}
	seed, _ := weburl.Parse(named.GetSeedUrl()) // a list has none, and so no host
	return FileStem(cmp.Or(named.GetWebsiteName(), named.GetName(), seed.Host()), job.CreatedAt), nil
}

// FileStem names a raw page by its host and path, and when it was crawled. The query is left out, since it may hold a secret.
func (s *PageService) FileStem(ctx context.Context, id string) (string, error) {
	record, err := s.record(ctx, id)
	if err != nil {
		return "", err
	}
	u, _ := weburl.Parse(record.URL) // it was crawled
	return FileStem(u.Host()+u.Path(), record.CrawledAt), nil
}

// FileStem names a website's export by the website, and the time now.
func (s *WebsiteService) FileStem(ctx context.Context, id string) (string, error) {
	site, err := findWebsite(ctx, s.Websites, id)
	return FileStem(site.Name, time.Now()), err
}
