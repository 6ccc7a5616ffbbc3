package api

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/search"
	"github.com/trawl/trawl/controlplane/internal/search/words"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// maxHits is the most hits in one reply. Each one's text is read for its snippet.
const maxHits = 100

// SearchService finds pages by their words.
type SearchService struct {
	Jobs
	Websites *website.Store
	Index    search.Index
}

// Search implements SearchService.
func (s *SearchService) Search(ctx context.Context, req *trawlv1.SearchRequest) (*trawlv1.SearchResponse, error) {
	asked, err := readSearch(req)
	if err != nil {
		return nil, err
	}
	asked.Tenant = callerOf(ctx).Tenant
	if req.Website != "" {
		site, err := findWebsite(ctx, s.Websites, req.Website)
		if err != nil {
			return nil, err
		}
		asked.Website = &site.ID
	}
	if req.JobId != "" {
		job, err := s.jobWithRecords(ctx, req.JobId)
		if err != nil {
			return nil, err
		}
		asked.Job = &job
	}
	found, err := s.Index.Find(ctx, asked)
	if errors.Is(err, search.ErrTooSlow) {
		return nil, fault.At("q", "%v", err)
	} else if err != nil {
		return nil, err
	}
	res := &trawlv1.SearchResponse{Total: int32(found.Total), Capped: found.Capped, Behind: found.Behind}
	for _, hit := range found.Hits {
		res.Items = append(res.Items, hitMessage(hit))
	}
	if found.Next != nil {
		position, _ := binary.Append(nil, binary.BigEndian, found.Next) // its size is fixed
		res.NextCursor = new(base64.RawURLEncoding.EncodeToString(position))
	}
	return res, nil
}

func readSearch(req *trawlv1.SearchRequest) (asked search.Request, err error) {
	var faults fault.List
	if asked.Query, err = words.Parse(req.Q); err != nil {
		faults.Add("q", "%v", err)
	}
	if req.Host != "" {
		asked.Host, asked.Hostname = readHost(req.Host, &faults)
	}
	asked.Lang = readLang(req.Lang, &faults)
	asked.Since, asked.Until = readPeriod(req.Since, req.Until, &faults)
	if asked.Limit = int(req.Limit); req.Limit == 0 {
		asked.Limit = 10
	} else if req.Limit < 0 || req.Limit > maxHits {
		faults.Add("limit", "must be from 1 to %d, not %d", maxHits, req.Limit)
	}
	if req.Cursor != "" {
		asked.After = &search.Position{}
		position, decodeErr := base64.RawURLEncoding.DecodeString(req.Cursor)
		if size, err := binary.Decode(position, binary.BigEndian, asked.After); decodeErr != nil || err != nil || size != len(position) {
			badCursor(req.Cursor, &faults)
		}
	}
	return asked, faults.Err()
}

func hitMessage(hit search.Hit) *trawlv1.SearchHit {
	m := &trawlv1.SearchHit{
		Id: hit.ID.String(), JobId: hit.JobID.String(), WebsiteId: optionalID(hit.WebsiteID), Url: hit.URL, Title: hit.Title, Lang: hit.Lang,
		CrawledAt: timestamppb.New(hit.CrawledAt), Score: float64(hit.Score), Snippet: hit.Snippet.Text, MatchedIn: string(hit.Snippet.Place),
	}
	for _, r := range hit.Snippet.Matches {
		m.Matches = append(m.Matches, &trawlv1.SearchMatch{Start: int32(r.Start), End: int32(r.End)})
	}
	if hit.Snippet.Place == search.InField {
		m.Field = &hit.Snippet.Field
	}
	if d := hit.Snippet.Document; d != nil {
		m.Document = &trawlv1.SearchDocument{Id: d.ID, Url: d.URL, Name: d.Name}
	}
	return m
}
