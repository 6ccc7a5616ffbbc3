package config

import "encoding/json"

// Scope returns a text that is the same for two configs if they set out to find the same pages.
// How those pages are fetched and read has no part in it.
func (j *Job) Scope() string {
	var parts []any
	if s := j.Spider; s != nil {
		parts = append(parts, j.BaseURL, s.MaxDepth, s.Include, s.Exclude, s.Subtree, s.AllowedHosts, s.Sitemaps, s.FollowTraps)
	} else if j.IsWorkflow() {
		parts = append(parts, j.BaseURL, j.Variables)
	}
	for i, step := range j.Steps {
		if c := step.Config; j.Leads(i) || step.InputFrom == "" {
			parts = append(parts, c.URL, c.QueryParams, c.Body, step.Pages(), step.Match)
			if c.Response != nil {
				parts = append(parts, c.Response.DataPath)
			}
			if p := c.Pagination; p != nil {
				parts = append(parts, p.URLTemplate, p.StartPage, p.StartOffset)
			}
		}
	}
	text, _ := json.Marshal(parts) // they were read from JSON
	return string(text)
}
