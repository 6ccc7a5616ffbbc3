package extract

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/paidapi/paidapitest"
	"github.com/trawl/trawl/shared/spend"
)

const (
	key           = "secret-key"
	schema        = `{"type": "object", "properties": {"age": {"type": "integer"}}}`
	serviceConfig = `{"type": "service"}`
	modelConfig   = `{"type": "llm", "max_tokens": 100, "schema": ` + schema + `}`
)

// exchange is one page's way to a stand-in and back.
type exchange struct {
	path, request, answer string
	charged               []spend.Amount
	err                   error
}

func exchangeWith(t *testing.T, extractor string, status int, reply string) (x exchange) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, []string{"POST", "Bearer " + key, "application/json"}, []string{r.Method, r.Header.Get("Authorization"), r.Header.Get("Content-Type")})
		body, _ := io.ReadAll(r.Body)
		x.path, x.request = r.URL.Path, string(body)
		w.WriteHeader(status)
		fmt.Fprint(w, reply)
	}))
	defer server.Close()
	settings, err := ReadSettings(func(name string) string {
		return map[string]string{"EXTRACTOR_BASE_URL": server.URL + "/", "EXTRACTOR_API_KEY": key, "OPENAI_BASE_URL": server.URL + "/v1", "OPENAI_API_KEY": key}[name]
	})
	require.NoError(t, err)
	var e config.Extractor
	require.NoError(t, json.Unmarshal([]byte(extractor), &e))
	recipe, err := Compile(e, "tea")
	require.NoError(t, err)

	var costs paidapitest.Costs
	answer, err := New(settings, &costs, nil).ask(t.Context(), recipe, Input{URL: "https://shop.example/a", Content: "Aged 3 years"})
	x.answer, x.charged, x.err = string(answer), costs.Charged(), err
	return x
}

func completion(finish, message string) string {
	return `{"choices": [{"finish_reason": "` + finish + `", "message": {"role": "assistant", ` + message + `}}], "usage": {"prompt_tokens": 400, "completion_tokens": 50}}`
}

func TestTheServiceIsAskedInItsFormat(t *testing.T) {
	for data, want := range map[string]string{`{"age": 3}`: `{"age": 3}`, `null`: `{}`} {
		x := exchangeWith(t, serviceConfig, 200, `{"success": true, "data": `+data+`}`)
		require.NoError(t, x.err)
		assert.Equal(t, "/api/v1/enhance/from-crawler/", x.path)
		assert.JSONEq(t, `{"content": "Aged 3 years", "source_url": "https://shop.example/a", "product_type_hint": "tea"}`, x.request)
		assert.JSONEq(t, want, x.answer)
		assert.Equal(t, []spend.Amount{spend.Dollars(0.01)}, x.charged)
	}
}

func TestAModelIsGivenTheSchemaAndPaidByTheToken(t *testing.T) {
	for _, content := range []string{`{"age": 3}`, "```json\n{\"age\": 3}\n```\n"} {
		x := exchangeWith(t, modelConfig, 200, completion("stop", fmt.Sprintf(`"refusal": null, "content": %q`, content)))
		require.NoError(t, x.err)
		assert.Equal(t, "/v1/chat/completions", x.path)
		assert.JSONEq(t, fmt.Sprintf(`{"model": "gpt-4o-mini", "max_completion_tokens": 100,
			"messages": [{"role": "system", "content": %q}, {"role": "user", "content": "Aged 3 years"}],
			"response_format": {"type": "json_schema", "json_schema": {"name": "page", "schema": %s}}}`, briefing, schema), x.request)
		assert.JSONEq(t, `{"age": 3}`, x.answer)
		assert.Equal(t, []spend.Amount{spend.Dollars(0.00009)}, x.charged)
	}
}

func TestOnlyAnAnswerIsPaidForAndEachFailureIsExplained(t *testing.T) {
	failure := func(code string) string { return `{"error": {"message": "for ` + key + `", "code": "` + code + `"}}` }
	for _, c := range []struct {
		extractor string
		status    int
		reply     string
		want      *taskerr.Error
	}{
		{serviceConfig, 200, `{"success": false, "error": "` + key + `"}`, taskerr.Fail(outcome.BadExtraction, "could not read the page")},
		{serviceConfig, 200, `<html>`, taskerr.Fail(outcome.BadExtraction, "reply is not like")},
		{serviceConfig, 200, `{"success": true, "data": [1]}`, taskerr.Fail(outcome.BadExtraction, "not a JSON object")},
		{serviceConfig, 404, ``, taskerr.Fail(outcome.ProviderError, "check EXTRACTOR_BASE_URL")},
		{serviceConfig, 503, ``, taskerr.Attempt(outcome.ProviderError, "HTTP 503", true)},
		{modelConfig, 200, completion("stop", `"content": "{\"age\": \"old\"}"`), taskerr.Fail(outcome.BadExtraction, "does not fit extractor.schema")},
		{modelConfig, 200, completion("length", `"content": "{\"ag"`), taskerr.Fail(outcome.BadExtraction, "cut at 100 tokens")},
		{modelConfig, 200, completion("stop", `"content": null, "refusal": "No."`), taskerr.Fail(outcome.BadExtraction, "refused to read")},
		{modelConfig, 200, `{"choices": []}`, taskerr.Fail(outcome.BadExtraction, "no choices")},
		{modelConfig, 401, failure("invalid_api_key"), taskerr.Fail(outcome.ProviderError, "check OPENAI_API_KEY")},
		{modelConfig, 404, failure("model_not_found"), taskerr.Fail(outcome.ProviderError, `no model "gpt-4o-mini"`)},
		{modelConfig, 400, failure("context_length_exceeded"), taskerr.Fail(outcome.ProviderError, "too long")},
		{modelConfig, 429, failure("insufficient_quota"), taskerr.Fail(outcome.ProviderError, "no credit")},
		{modelConfig, 429, failure("rate_limit_exceeded"), taskerr.Attempt(outcome.ProviderError, "lower OPENAI_CALLS_PER_SECOND", true)},
	} {
		t.Run(c.want.Detail, func(t *testing.T) {
			t.Parallel()
			x := exchangeWith(t, c.extractor, c.status, c.reply)
			var got *taskerr.Error
			require.ErrorAs(t, x.err, &got)
			assert.Contains(t, got.Detail, c.want.Detail)
			assert.NotContains(t, got.Detail, key)
			c.want.Detail = got.Detail
			assert.Equal(t, c.want, got)
			assert.Equal(t, c.want.Reason == outcome.BadExtraction, len(x.charged) > 0)
		})
	}
}
