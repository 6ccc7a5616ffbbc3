package learntest

import (
	"context"
	"net/http"

	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

// Site is a sample.Site of fixed pages. Its maps are by URL, and any other URL answers 404.
type Site struct {
	Pages   map[string]string
	Headers map[string]http.Header
	// Rendered holds the pages that a browser shows otherwise, for a step whose method is not http.
	Rendered map[string]string
	// Guarded holds the pages that are shown only to a task with After, as those that need a cookie are.
	Guarded map[string]string
	// Asked lists the URLs that were asked for, in order.
	Asked []string
}

// Answers implements sample.Site.
func (s *Site) Answers(_ context.Context, job *config.Job, tasks []workflow.Task) ([]sample.Result, error) {
	results := make([]sample.Result, len(tasks))
	for i, task := range tasks {
		url, result := task.URL.String(), &results[i]
		s.Asked, result.Task = append(s.Asked, url), task
		if text, ok := s.Rendered[url]; ok && job.Fetcher(task.Step) != config.MethodHTTP {
			result.Answer, result.Reason = Answer(url, text), outcome.Rendered
			result.Answer.Rendered = true
		} else if text, ok := s.Pages[url]; ok {
			result.Answer, result.Reason = Answer(url, text), outcome.Fetched
		} else if text, ok := s.Guarded[url]; ok && task.After == nil {
			result.Failure, result.Reason = "the site answered 403 Forbidden", outcome.HTTPStatus(http.StatusForbidden)
		} else if ok {
			result.Answer, result.Reason = Answer(url, text), outcome.Fetched
		} else {
			result.Failure, result.Reason = "the site answered 404 Not Found", outcome.HTTPStatus(http.StatusNotFound)
		}
		if header, ok := s.Headers[url]; ok {
			result.Answer.Header = header
		}
	}
	return results, nil
}
