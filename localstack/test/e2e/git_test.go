package e2e

import (
	"crypto/rand"
	"net/url"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

func TestTheGitGuideGoesAsItSays(t *testing.T) {
	newCLI(t).follow("docs/guides/git.md")
}

func TestANameStandsForAWebsitesID(t *testing.T) {
	t.Parallel()
	user, o := sharedKeyed(t).newTenant(t), serve(t, hub(0))
	for _, name := range []string{"validate", "apply", "a b/c?d%20", "茶店", "..", uuid.NewString()} {
		id := user.post(t, "/api/v1/websites", `{"name": %q, "base_url": %q, "config": {%s}}`, name, o.url, noRateLimit).createdID(t)
		escaped := strings.ReplaceAll(url.PathEscape(name), ".", "%2E")
		path := "/api/v1/websites/" + escaped
		user.get(t, path).is(t, 200, map[string]any{"data.id": id})
		user.post(t, "/trawl.v1.WebsiteService/GetWebsite", `{"id": %q}`, name).is(t, 200, map[string]any{"website.id": id})
		user.send(t, "PUT", path, `{"status": "paused"}`).is(t, 200, map[string]any{"data.id": id})
		user.post(t, "/api/v1/jobs/submit", `{"website_ids": [%q, %q]}`, id, name).is(t, 400, nil)
		user.post(t, "/api/v1/jobs/trigger/"+escaped, "").is(t, 201, map[string]any{"data.website_id": id})

		user.send(t, "DELETE", path, "").is(t, 200, nil)
		assert.Contains(t, user.get(t, path).text("error.message"), id+" was deleted")
		user.get(t, path+"/history").is(t, 200, map[string]any{"data.website_id": id})
		assert.Len(t, user.get(t, "/api/v1/jobs?website_id="+url.QueryEscape(name)).at("data.items"), 1)
	}
	assert.Contains(t, user.get(t, "/api/v1/jobs?website_id="+rand.Text()).text("error.message"), "no website")
}

func TestCommentsOutlastARepairAndARepairOutlastsAComment(t *testing.T) {
	t.Parallel()
	user, plants := sharedKeyed(t).newTenant(t), serveNursery(t)
	var config map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(plants.config(keyedPlants, "off")), &config))
	text := "# Plants\n\n" + strings.Replace(string(must(yaml.Marshal(config))), "steps:\n", "steps: # in order\n", 1)
	id := user.post(t, "/api/v1/websites", `{"config_text": %q}`, text).createdID(t)
	apply := func() answer {
		return user.post(t, "/api/v1/websites/apply", `{"files": [{"path": "plants.yaml", "text": %q}]}`, text)
	}
	user.runToEnd(t, id)
	plants.redesign(look{cards: true})
	repair := user.heal(t, id).text("data.repair.id")

	text += "# The end\n"
	user.post(t, "/trawl.v1.WebsiteService/UpdateWebsite", `{"id": %q, "config": %q}`, id, text).
		is(t, 200, map[string]any{"website.version": 2.0, "website.config_text": text})
	user.get(t, "/api/v1/websites/"+id+"/repair").is(t, 200, map[string]any{"data.id": repair})
	assert.Equal(t, []any{"none"}, apply().column("data.changes", "action"))
	user.post(t, "/api/v1/repairs/"+repair+"/apply", "").is(t, 201, nil)
	assert.Contains(t, apply().body, "the repair stays")

	versions := user.get(t, "/api/v1/websites/"+id+"/history").column("data.items", "config_text")
	assert.Equal(t, text, versions[1])
	assert.NotEqual(t, text, versions[0])
	assert.Regexp(t, `(?s)^# Plants\n\n.*steps: # in order\n    - .*\n# The end\n$`, versions[0])
}
