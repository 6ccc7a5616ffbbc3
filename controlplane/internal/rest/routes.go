// Package rest maps REST onto the API's services. It has no rules of its own: a route fills its
// RPC's request from the path, the query and the body, and writes the reply in REST's envelope.
package rest

import (
	"net/http"

	"github.com/trawl/trawl/controlplane/internal/api"
)

// Handler serves every REST route, and answers any other request with an error in REST's shape.
func Handler(s *api.Service) http.Handler {
	return newRouter(routes(s))
}

// routes is the table from which the router and the OpenAPI document are both made.
// A wildcard has the name of the request's field.
func routes(s *api.Service) map[string]route {
	return map[string]route{
		"POST /api/v1/jobs":                      call(s, s.CreateJob, reply{status: http.StatusCreated}),
		"GET /api/v1/jobs":                       call(s, s.ListJobs, reply{}),
		"GET /api/v1/jobs/{id}":                  call(s, s.GetJob, reply{}),
		"POST /api/v1/jobs/{id}/cancel":          call(s, s.CancelJob, reply{message: "Job cancellation initiated"}),
		"POST /api/v1/jobs/{id}/pause":           call(s, s.PauseJob, reply{}),
		"POST /api/v1/jobs/{id}/resume":          call(s, s.ResumeJob, reply{}),
		"POST /api/v1/jobs/{id}/urls":            call(s, s.AddUrls, reply{}),
		"GET /api/v1/jobs/{id}/urls":             call(s, s.ListUrls, reply{}),
		"GET /api/v1/jobs/{id}/why":              call(s, s.ExplainUrl, reply{}),
		"GET /api/v1/jobs/{id}/logs":             call(s, s.ListLogs, reply{}),
		"GET /api/v1/jobs/{id}/logs/stream":      logStream(s),
		"GET /api/v1/jobs/{job_id}/pages":        call(s, s.ListPages, reply{}),
		"GET /api/v1/jobs/{job_id}/export":       handle(s, exportJob),
		"GET /api/v1/websites/{id}/export":       handle(s, exportWebsite),
		"GET /api/v1/pages":                      call(s, s.ListLatestPages, reply{}),
		"GET /api/v1/pages/{id}":                 call(s, s.GetPage, reply{}),
		"POST /api/v1/jobs/{id}/retry":           call(s, s.RetryJob, reply{status: http.StatusCreated}),
		"POST /api/v1/jobs/{id}/reextract":       call(s, s.ReextractJob, reply{status: http.StatusCreated}),
		"GET /api/v1/jobs/{job_id}/changes":      call(s, s.ListChanges, reply{}),
		"POST /api/v1/crawl":                     call(s, s.FetchPage, reply{}),
		"POST /api/v1/preview":                   call(s, s.Preview, reply{}),
		"GET /api/v1/pages/{id}/versions":        call(s, s.ListPageVersions, reply{}),
		"GET /api/v1/documents/{id}":             handle(s, document),
		"GET /api/v1/pages/{id}/raw":             handle(s, raw),
		"POST /api/v1/jobs/submit":               call(s, s.SubmitJobs, reply{status: http.StatusCreated}),
		"POST /api/v1/jobs/submit-seed":          call(s, s.SubmitSeed, reply{status: http.StatusCreated}),
		"POST /api/v1/jobs/trigger/{website_id}": call(s, s.TriggerWebsite, reply{status: http.StatusCreated}),
		"POST /api/v1/websites":                  call(s, s.CreateWebsite, reply{status: http.StatusCreated}),
		"GET /api/v1/websites":                   call(s, s.ListWebsites, reply{}),
		"POST /api/v1/websites/validate":         call(s, s.ValidateConfig, reply{}),
		"GET /api/v1/websites/{id}":              call(s, s.GetWebsite, reply{}),
		"PUT /api/v1/websites/{id}":              call(s, s.UpdateWebsite, reply{}),
		"DELETE /api/v1/websites/{id}":           call(s, s.DeleteWebsite, reply{message: "Website deleted successfully"}),
		"GET /api/v1/websites/{id}/history":      call(s, s.ListWebsiteHistory, reply{}),
		"GET /api/v1/websites/{id}/stats":        call(s, s.GetWebsiteStats, reply{}),
		"GET /api/v1/websites/{id}/pages":        call(s, s.ListWebsitePages, reply{}),
		"GET /api/v1/schema/workflow.json":       workflowSchema(),
		"GET /api/v1/env":                        call(s, s.ListEnv, reply{}),
		"PUT /api/v1/env/{name}":                 call(s, s.SetEnv, reply{}),
		"DELETE /api/v1/env/{name}":              call(s, s.DeleteEnv, reply{message: "Variable deleted"}),
		"GET /api/v1/schedules":                  call(s, s.ListSchedules, reply{}),
		"GET /api/v1/schedules/{id}":             call(s, s.GetSchedule, reply{}),
		"DELETE /api/v1/schedules/{id}":          call(s, s.DeleteSchedule, reply{message: "Schedule deleted"}),
		"POST /api/v1/schedules/{id}/pause":      call(s, s.PauseSchedule, reply{}),
		"POST /api/v1/schedules/{id}/resume":     call(s, s.ResumeSchedule, reply{}),
		"GET /api/v1/health":                     handle(s, health).enveloped(reply{}),
		"GET /api/v1/metrics":                    metrics(s),
		"GET /api/v1/openapi.json":               openAPI(s),
		"GET /status":                            call(s, s.GetJobStatus, reply{}),
		"POST /spider/crawl":                     handle(s, crawl).gives("application/json", urlFields...),
	}
}
