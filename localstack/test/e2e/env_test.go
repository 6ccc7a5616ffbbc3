package e2e

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnEnvValueReachesTheSiteAndIsNeverShown(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o, name, value := serve(t, hub(0)), "KEY_"+rand.Text(), rand.Text()
		global := fmt.Sprintf(`"global_config": {"headers": {"X-Key": "${ENV.%s}"}}`, name)
		id := s.storeWebsite(t, o.url, "{"+global+"}")
		crawl := func() answer { return s.post(t, "/api/v1/jobs", `{"urls": [%q], %s}`, o.url+"/?key", global) }
		assert.Contains(t, fmt.Sprint(s.get(t, "/api/v1/websites/"+id).at("data.warnings")), name)
		for _, refused := range []answer{crawl(), s.post(t, "/api/v1/jobs/trigger/"+id, "")} {
			refused.is(t, 400, map[string]any{"error.code": "INVALID_CONFIG"})
			assert.Contains(t, refused.body, name)
		}

		set := s.send(t, "PUT", "/api/v1/env/"+name, fmt.Sprintf(`{"value": %q}`, value))
		set.is(t, 200, map[string]any{"data.name": name})
		s.get(t, "/api/v1/websites/"+id).is(t, 200, map[string]any{"data.warnings": []any{}})
		job := crawl().createdID(t)
		s.finish(t, job)
		require.Len(t, o.got("/?key"), 1)
		assert.Equal(t, value, o.got("/?key")[0].header.Get("X-Key"))

		listed := s.get(t, "/api/v1/env")
		assert.Contains(t, listed.column("data.items", "name"), name)
		for _, shown := range []answer{set, listed, s.get(t, "/api/v1/jobs/"+job), s.get(t, "/api/v1/jobs/"+job+"/logs")} {
			assert.NotContains(t, shown.body, value)
		}
		s.get(t, "/api/v1/env/"+name).is(t, 405, nil)
		s.send(t, "DELETE", "/api/v1/env/"+name, "").is(t, 200, nil)
		s.send(t, "DELETE", "/api/v1/env/"+name, "").is(t, 404, map[string]any{"error.code": "ENV_NOT_FOUND"})
	})
}

func TestAMalformedEnvRequestIsNotQuoted(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		for _, request := range []string{`{"value": 86753091}`, `"86753091"`, `{"86753091": true}`, `86753091x`} {
			for _, refused := range []answer{s.send(t, "PUT", "/api/v1/env/PIN", request), s.send(t, "POST", "/trawl.v1.EnvService/SetEnv", request)} {
				refused.is(t, 400, nil)
				assert.NotContains(t, refused.body, "86753091")
			}
		}
	})
}

func TestAnEchoThatMarkupSplitsIsInNoFieldOfTheRecord(t *testing.T) {
	t.Parallel()
	s, name, value := sharedEmbedded(t), "KEY_"+rand.Text(), strings.ToLower(rand.Text())
	split := value[:5] + "<wbr>" + value[5:]
	o := serve(t, site{"/": html("<title>Keys</title><h1>" + split + "</h1><p>Your key is " + split + ".")})
	s.send(t, "PUT", "/api/v1/env/"+name, fmt.Sprintf(`{"value": %q}`, value)).is(t, 200, nil)
	job := s.post(t, "/api/v1/jobs", `{"urls": [%q], "markdown": true, "global_config": {"headers": {"X-Key": "${ENV.%s}"}}}`, o.url, name).createdID(t)
	s.finish(t, job)
	exported := s.get(t, "/api/v1/jobs/"+job+"/export").body
	assert.Contains(t, exported, "Your key is")
	assert.NotContains(t, exported, value)
}
