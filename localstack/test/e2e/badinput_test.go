package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"connectrpc.com/connect"
	"github.com/stretchr/testify/assert"
)

func TestBadRequestsNameTheirCauseAndCreateNoJob(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, hub(0))
		seed := o.url + "/marked-as-bad"
		job := func(fields string) string { return fmt.Sprintf(`{"seed_urls": [%q], %s}`, seed, fields) }
		for cause, request := range map[string]string{
			"seed_urls[1]":        fmt.Sprintf(`{"seed_urls": [%q, "http://two words/"]}`, seed),
			"urls[0]":             `{"urls": ["gopher:hole"]}`,
			"seed_urls":           `{}`,
			"not both":            job(fmt.Sprintf(`"urls": [%q]`, seed)),
			"JSON":                job(`"priority":`),
			"max_page":            job(`"max_page": 3`),
			"max_pages":           job(`"max_pages": "many"`),
			"priority":            job(`"priority": 11`),
			"strategy":            job(`"strategy": "random"`),
			"include[0]":          job(`"include": ["blog"]`),
			"metadata":            job(`"metadata": [1]`),
			"rate_limit.per_hour": job(`"global_config": {"rate_limit": {"per_hour": 1}}`),
		} {
			refused := s.post(t, "/api/v1/jobs", "%s", request)
			refused.is(t, 400, map[string]any{"success": false, "data": nil})
			assert.Contains(t, refused.at("error.message"), cause)
		}

		padding := strings.Repeat("x", 4<<20)
		s.post(t, "/api/v1/jobs", "%s", job(`"query": "`+padding+`"`)).is(t, 413, map[string]any{"error.code": "REQUEST_TOO_LARGE"})
		_, err := s.jobs.CreateJob(t.Context(), &newJob{SeedUrls: []string{seed}, Metadata: `{"a": "` + padding + `"}`})
		assert.Equal(t, connect.CodeResourceExhausted, connect.CodeOf(err))

		assert.NotContains(t, s.get(t, "/api/v1/jobs?limit=1000").body, seed)
		assert.Empty(t, o.got("/"))
	})
}

func TestWhatIsNotThereIsAnErrorInTheEnvelope(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		const nobody = "00000000-0000-4000-8000-00000000dead"
		for path, code := range map[string]string{
			"/api/v1/jobs/" + nobody: "JOB_NOT_FOUND", "/api/v1/jobs/7/export": "JOB_NOT_FOUND",
			"/api/v1/pages/" + nobody + "/raw": "PAGE_NOT_FOUND", "/api/v2/jobs": "NOT_FOUND",
		} {
			s.get(t, path).is(t, 404, map[string]any{"success": false, "error.code": code})
		}
		s.send(t, http.MethodDelete, "/api/v1/health", "").is(t, 405, map[string]any{"error.code": "METHOD_NOT_ALLOWED"})
		s.get(t, "/api/v1/jobs?limit=lots").is(t, 400, map[string]any{"error.code": "INVALID_REQUEST"})
	})
}
