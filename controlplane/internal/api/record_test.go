package api

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/insight"
)

func TestAnExportedRecordEqualsItsMessage(t *testing.T) {
	t.Parallel()
	text := rapid.StringOfN(rapid.SampledFrom([]rune("a \"\\{}[],:<\u0085\u2028\x7fé")), 0, 8, -1)
	object := rapid.Map(rapid.MapOfN(text, rapid.SliceOfN(text, 0, 2), 0, 2), func(m map[string][]string) json.RawMessage {
		raw, _ := json.Marshal(m)
		return raw
	})
	pages := rapid.MakeCustom[insight.Page](rapid.MakeConfig{Types: map[reflect.Type]*rapid.Generator[any]{
		reflect.TypeFor[string](): text.AsAny(), reflect.TypeFor[json.RawMessage](): object.AsAny(),
	}})
	rapid.Check(t, func(t *rapid.T) {
		stored, err := json.Marshal(pages.Draw(t, "page"))
		require.NoError(t, err)
		record := records.Record{Metadata: "{}", Insight: rapid.SampledFrom([]string{string(stored), ""}).Draw(t, "insight")}
		line := string(appendRecord(nil, record))
		assert.JSONEq(t, string(apijson.AppendRecord(nil, pageMessage(record), nil)), line)
		assert.NotRegexp(t, "[\u0085\u2028\x7f]", line)
	})
}
