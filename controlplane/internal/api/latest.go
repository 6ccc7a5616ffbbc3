package api

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/weburl"
)

var (
	languageTag = regexp.MustCompile(`^([a-z]{2,3})([-_][a-z\d]+)*$`)
	// latestCursor is a page's time in microseconds, and its url_id.
	latestCursor = regexp.MustCompile(`^(\d{1,17})-([\da-f]{32})$`)
)

// ListLatestPages implements PageService.
func (s *PageService) ListLatestPages(ctx context.Context, req *trawlv1.ListLatestPagesRequest) (*trawlv1.ListLatestPagesResponse, error) {
	filter, err := readLatestFilter(req)
	if err != nil {
		return nil, err
	}
	limit := int(filter.Limit)
	filter.Tenant, filter.Limit = callerOf(ctx).Tenant, filter.Limit+1 // one more shows whether there is a next page
	pages, err := s.Store.LatestPages(ctx, filter)
	res := &trawlv1.ListLatestPagesResponse{}
	if len(pages) > limit {
		pages = pages[:limit]
		res.NextCursor = new(fmt.Sprintf("%d-%s", pages[limit-1].FetchedAt.UnixMicro(), pages[limit-1].URLID))
	}
	for _, p := range pages {
		res.Items = append(res.Items, &trawlv1.LatestPage{
			Id: p.ID.String(), JobId: p.JobID.String(), WebsiteId: optionalID(p.WebsiteID),
			Url: p.URL, NormalizedUrl: p.NormalizedURL, UrlId: p.URLID, FinalUrl: p.FinalURL, Host: p.Host,
			CrawledAt: timestamppb.New(p.FetchedAt), FetchTs: timestamppb.New(p.FetchedAt), HttpStatus: p.HTTPStatus,
			Title: p.Title, Description: p.Description, Lang: p.Lang, ClassLabel: p.Class, Topics: p.Topics,
			WordCount: p.WordCount, StorageUri: p.StorageURI,
		})
	}
	return res, err
}

func readLatestFilter(req *trawlv1.ListLatestPagesRequest) (records.LatestFilter, error) {
	var faults fault.List
	f := records.LatestFilter{
		Class: strings.ToLower(cmp.Or(req.ClassLabel, req.Class)), Limit: readLimit(req.Limit, 100, &faults),
	}
	if req.Url != "" {
		u, err := weburl.ParseTypedRouted(req.Url)
		if f.URLID = u.ID(); err != nil {
			faults.Add("url", "%v", err)
		}
	}
	if req.Host != "" {
		f.Host, f.Hostname = readHost(req.Host, &faults)
	}
	if f.Class != "" {
		faults.OneOf("class_label", f.Class, string(insight.ClassProduct), string(insight.ClassNews), string(insight.ClassBlog), string(insight.ClassOther))
	}
	if req.Class != "" && !strings.EqualFold(req.Class, f.Class) {
		faults.Add("class", "is another name for class_label; give only one")
	}
	f.Lang = readLang(req.Lang, &faults)
	f.Since, f.Until = readPeriod(req.Since, req.Until, &faults)
	if parts := latestCursor.FindStringSubmatch(req.Cursor); parts != nil {
		micros, _ := strconv.ParseInt(parts[1], 10, 64) // the pattern bounds it
		f.After = &records.Position{FetchedAt: time.UnixMicro(micros), URLID: parts[2]}
	} else if req.Cursor != "" {
		badCursor(req.Cursor, &faults)
	}
	return f, faults.Err()
}

// readLang returns a language without its region.
func readLang(typed string, faults *fault.List) string {
	if tag := languageTag.FindStringSubmatch(strings.ToLower(typed)); tag != nil {
		return tag[1]
	} else if typed != "" {
		faults.Add("lang", "%.40q is not a language code like en or de", typed)
	}
	return ""
}

// readHost returns a host as URLs have it, or only its name if it has no port.
func readHost(typed string, faults *fault.List) (host, hostname string) {
	u, err := weburl.Parse("https://" + typed)
	if err != nil || strings.ContainsAny(typed, `/\?#@`) {
		faults.Add("host", "%.80q is not a host like example.com or example.com:8080", weburl.Redact(typed))
	} else if strings.LastIndexByte(u.Host(), ':') > strings.LastIndexByte(u.Host(), ']') {
		host = u.Host()
	}
	return host, u.Hostname()
}
