package catalogdemo

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/trawl/trawl/shared/spend"
)

const (
	providers = "providers"
	apiKey    = "demo-key"
	// usage is what the model says of every call, so that the bill is the same each time.
	usage = `{"prompt_tokens": 400, "completion_tokens": 50, "total_tokens": 450}`
)

var fact = regexp.MustCompile(`(?m)^(\w+): (.+)$`)

// Env returns the variables that point Trawl at the stand-ins, at the default prices, and at no real provider.
func (w *World) Env() []string {
	env := []string{"TRAWL_ALLOW_NET=127.0.0.1/32", "SCRAPINGBEE_API_KEY=", "SENTRY_DSN=", "CLICKHOUSE_URL=", "TRAWL_SERVER="}
	for _, prefix := range []string{"SERPAPI", "EXTRACTOR", "OPENAI"} {
		env = append(env, prefix+"_BASE_URL="+w.URL(providers), prefix+"_API_KEY="+apiKey, prefix+"_CALLS_PER_SECOND=20")
	}
	return env
}

func (w *World) providers(onCall func(service string)) http.Handler {
	mux := http.NewServeMux()
	handle := func(route string, service spend.Service, answer func(*http.Request) string) {
		mux.HandleFunc(route, func(out http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Get("api_key") != apiKey && r.Header.Get("Authorization") != "Bearer "+apiKey {
				http.Error(out, `{"error": "Invalid API key."}`, http.StatusUnauthorized)
				return
			}
			reply := answer(r)
			if onCall != nil {
				onCall(string(service))
			}
			out.Header().Set("Content-Type", "application/json")
			fmt.Fprint(out, reply)
		})
	}
	handle("GET /search.json", spend.SerpAPI, w.search)
	handle("POST /api/v1/enhance/from-crawler/", spend.Extraction, func(r *http.Request) string {
		var request struct{ Content string }
		_ = json.NewDecoder(r.Body).Decode(&request) // no content has no facts
		return fmt.Sprintf(`{"success": true, "data": %s}`, w.read(request.Content))
	})
	handle("POST /chat/completions", spend.OpenAI, func(r *http.Request) string {
		var request struct{ Messages [2]struct{ Content string } }
		_ = json.NewDecoder(r.Body).Decode(&request)
		content, _ := json.Marshal(w.read(request.Messages[1].Content))
		return fmt.Sprintf(`{"object": "chat.completion", "usage": %s,
			"choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": %s, "refusal": null}}]}`, usage, content)
	})
	return mux
}

func (w *World) search(r *http.Request) string {
	var results []string
	for i, link := range w.plan.Searches[r.URL.Query().Get("q")] {
		results = append(results, fmt.Sprintf(`{"position": %d, "link": %q}`, i+1, w.Resolve(link)))
	}
	if len(results) == 0 {
		return `{"search_metadata": {"status": "Success"}, "error": "Google hasn't returned any results for this query."}`
	}
	return fmt.Sprintf(`{"search_metadata": {"status": "Success"}, "organic_results": [%s]}`, strings.Join(results, ", "))
}

// read stands in for a model: a text that states some of the world's facts is about what its first line names.
func (w *World) read(content string) string {
	fields := map[string]string{}
	for _, match := range fact.FindAllStringSubmatch(content, -1) {
		if w.plan.states(match[1]) {
			fields[strings.ToLower(match[1])] = match[2]
			fields["name"], _, _ = strings.Cut(content, "\n")
		}
	}
	text, _ := json.Marshal(fields) // strings always marshal
	return string(text)
}

func (p plan) states(fact string) bool {
	for _, pages := range p.Sites {
		for _, page := range pages {
			if page.Facts[fact] != "" {
				return true
			}
		}
	}
	return false
}
