package rest

// This file has the routes whose replies are not simply a response in the envelope.

import (
	"cmp"
	"context"
	"encoding/json"
	"mime"
	"net/http"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/trawl/trawl/controlplane/internal/api"
	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func export(ctx context.Context, s *api.Service, req *trawlv1.ExportPagesRequest, w http.ResponseWriter) error {
	started := false
	err := s.Export(ctx, req, func(res *trawlv1.ExportPagesResponse) error {
		if !started {
			started = true
			setDownload(w, "application/x-ndjson", req.JobId+".jsonl")
		}
		if _, err := w.Write(res.GetChunk()); err != nil {
			return err
		}
		return http.NewResponseController(w).Flush()
	})
	if err != nil && started {
		// Breaking the connection is the only way left to say that the file is not whole.
		s.Log.Warn("an export broke off", "job_id", req.JobId, "error", err)
		panic(http.ErrAbortHandler)
	}
	return err
}

func raw(ctx context.Context, s *api.Service, req *trawlv1.GetRawPageRequest, w http.ResponseWriter) error {
	res, err := s.GetRawPage(ctx, req)
	if err != nil {
		return err
	}
	// A crawled page must never run as a page of this origin.
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	setDownload(w, cmp.Or(res.ContentType, "application/octet-stream"), req.Id)
	_, _ = w.Write(res.Body) // fails only if the caller has left
	return nil
}

func setDownload(w http.ResponseWriter, contentType, name string) {
	setContentType(w, contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

// health answers 503 when a service is down, for probes that read only the status.
func health(ctx context.Context, s *api.Service, req *trawlv1.GetHealthRequest, w http.ResponseWriter) error {
	res, err := s.GetHealth(ctx, req)
	if err != nil {
		return err
	}
	var answer reply
	if res.Status != api.Healthy {
		answer.status = http.StatusServiceUnavailable
	}
	answer.write(w, res)
	return nil
}

func crawl(ctx context.Context, s *api.Service, req *trawlv1.CrawlRequest, w http.ResponseWriter) error {
	res, err := s.Crawl(ctx, req)
	if err != nil {
		return err
	}
	var omit []protoreflect.Name
	if res.Result.ResultMode == "stats" {
		omit = []protoreflect.Name{"discovered_urls", "urls_truncated"}
	}
	writeJSON(w, http.StatusOK, json.RawMessage(apijson.Marshal(res, omit...)))
	return nil
}
