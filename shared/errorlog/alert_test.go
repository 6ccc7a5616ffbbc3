package errorlog

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAlertsAreRaisedPastTheirThresholdsAndOnlyOnce(t *testing.T) {
	good := func(n int) string { return strings.Repeat(".", n) }
	// An x fails, a dot does not, and a space ends a job.
	for urls, want := range map[string][]Rule{
		"xxxxx.xxxxx":                  nil,
		"xxxxxx":                       {InARow},
		"xxxxxxxxxxxxxx":               {InARow},
		"xxxxxx.xxxxxx":                {InARow, InARow},
		"x" + good(9) + " ":            nil,
		"x" + good(8) + " ":            {DailyRate},
		strings.Repeat("x ", 6):        {DailyRate, InARow},
		"xx.xx." + good(200) + " ":     nil,
		strings.Repeat("x....", 20):    {DailyRate},
		good(50) + " xx.xx.xx x.x.x. ": {DailyRate},
	} {
		var (
			h   health
			got []Rule
		)
		jobs := strings.Split(urls, " ")
		for i, job := range jobs {
			run := Run{Last: i < len(jobs)-1}
			for _, url := range job {
				run.Failed = append(run.Failed, url == 'x')
			}
			for _, a := range h.note(run) {
				got = append(got, a.Rule)
			}
		}
		assert.Equal(t, want, got, urls)
	}
}

func TestOnlyHeadersThatHoldNoSecretAreKept(t *testing.T) {
	header := http.Header{"Set-Cookie": {"id=1"}, "Location": {"/?token=1"}, "X-Token": {"1"}, "Server": {"hush \xff"}, "Retry-After": {"9"}}
	scrub := strings.NewReplacer("hush", "[secret]", "\xff", "\x00").Replace
	assert.Equal(t, map[string]string{"server": "[secret] ", "retry-after": "9"}, SafeHeaders(header, scrub))
}
