package config

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/fault"
)

func TestASinkTakesOnlyAnEnvValueAndNeverQuotesAnother(t *testing.T) {
	t.Parallel()
	for sink, want := range map[string]string{
		`{url: "${ENV.DB}", table: shop.Products}`:                   "",
		`{url: "postgres://u:hunter2@db.test/d", table: t}`:          "sink.url",
		`{url: "postgres://u:hunter2@${ENV.HOST}/d", table: t}`:      "sink.url",
		`{url: "postgres://u:${hunter2@db.test/d", table: t}`:        "sink.url",
		`{url: "${variables.db}", table: t}`:                         "sink.url",
		`postgres://u:hunter2@db.test/d`:                             "sink",
		`{table: t}`:                                                 "sink.url",
		`{url: "${ENV.DB}"}`:                                         "sink.table",
		`{url: "${ENV.DB}", table: a.b.c}`:                           "sink.table",
		`{url: "${ENV.DB}", table: pg_temp.t}`:                       "sink.table",
		`{url: "${ENV.DB}", table: ` + strings.Repeat("t", 64) + `}`: "sink.table",
	} {
		var faults fault.List
		ParseWorkflow([]byte("sink: "+sink), "", &faults)
		if want == "" {
			assert.Empty(t, faults, sink)
		} else if assert.NotEmpty(t, faults, sink) {
			assert.Contains(t, faults.Error(), want+":", sink)
			assert.NotContains(t, faults.Error(), "hunter2", sink)
		}
	}
}
