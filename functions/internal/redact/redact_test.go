package redact_test

import (
	"bytes"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/redact"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/errorlog"
	"github.com/trawl/trawl/shared/warc"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

const secret = "k9Zq7Lw2Xv5Rt8Yb"

func signedIn(t *testing.T) *workflow.Program {
	t.Helper()
	job := config.NewSpider("https://shop.test/")
	program, err := workflow.Compile(&job, nil)
	require.NoError(t, err)
	program.HideGranted("token", secret)
	return program
}

func TestNoPartOfAResultKeepsASecret(t *testing.T) {
	t.Parallel()
	echo := "your token is " + secret
	result, _ := redact.Apply(signedIn(t), redact.Draft{
		Header: http.Header{"Content-Type": {echo}},
		Result: frontier.Result{
			Detail: echo, Note: echo, Warning: echo, TooLong: []string{echo}, Scene: errorlog.Scene{Tier: "http"},
			Fill:  frontier.Fill{Unconverted: map[string]frontier.Unconverted{"price": {Example: echo, Why: echo}}},
			Found: []frontier.Link{{URL: weburl.MustParse("https://shop.test/?t=" + secret)}},
			Items: []frontier.Item{{Insight: `{"description":"` + echo + `"}`, Markdown: echo}},
		},
	}).Open()
	for part, text := range map[string]string{
		"detail": result.Detail, "note": result.Note, "warning": result.Warning, "long link": result.TooLong[0], "header": result.Scene.Headers["content-type"],
		"example": result.Fill.Unconverted["price"].Example, "why": result.Fill.Unconverted["price"].Why,
		"link": result.Found[0].URL.String(), "insight": result.Items[0].Insight, "markdown": result.Items[0].Markdown,
	} {
		assert.NotContains(t, text, secret, part)
		assert.Contains(t, text, "~ENV.signin.token~", part)
	}
}

func TestAnArchivedBodyHoldsNoSecretUntilItIsRestored(t *testing.T) {
	t.Parallel()
	const page = "<p>your token is " + secret
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(page)
	require.NoError(t, err)
	for _, sent := range []string{page, wide} {
		program := signedIn(t)
		response := &warc.Response{URL: "https://shop.test/", Status: http.StatusOK, Header: http.Header{}, Body: []byte(sent)}
		_, raw := redact.Apply(program, redact.Draft{Archive: response, ContentType: "text/html"}).Open()
		stored, err := warc.Decode(bytes.NewReader(raw.Packed))
		require.NoError(t, err)
		assert.Contains(t, string(stored.Body), "your token is ~ENV.signin.token~")
		assert.Contains(t, string(redact.Restore(program, stored)), page)
	}
}
