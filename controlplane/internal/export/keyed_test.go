package export

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/pgtable"
)

func TestATablesColumnHasTheDeclaredType(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		declared config.Column
		values   string
		want     pgtable.Type
		guessed  bool
	}{
		{config.Column{}, `[null]`, pgtable.Text, true},
		{config.Column{}, `["007"]`, pgtable.Text, false},
		{config.Column{}, `[1, 2.5]`, pgtable.Numeric, false},
		{config.Column{}, `[1, "a"]`, pgtable.Text, false},
		{config.Column{}, `[{"a": 1}]`, pgtable.JSON, false},
		{config.Column{}, `[[[1]]]`, pgtable.JSON, false},
		{config.Column{As: config.AsInteger}, `[]`, pgtable.Integer, false},
		{config.Column{As: config.AsInteger}, `[1, 1.5]`, pgtable.Numeric, false},
		{config.Column{As: config.AsPrice}, `[1, "on request"]`, pgtable.Numeric, false},
		{config.Column{As: config.AsNumber}, `[1234567890123456789012345678901234567890.1]`, pgtable.Numeric, false},
		{config.Column{As: config.AsDate}, `["2026-01-02", "soon"]`, pgtable.Date, false},
		{config.Column{As: config.AsDateTime}, `["2026-01-02T03:04:05"]`, pgtable.LocalTime, false},
		{config.Column{As: config.AsDateTime}, `["2026-01-02T03:04:05+01:00"]`, pgtable.Instant, false},
		{config.Column{As: config.AsPrice, List: true}, `[[1.5, "free"]]`, pgtable.Numeric.Array(), false},
		{config.Column{List: true}, `[[]]`, pgtable.Text.Array(), true},
		{config.Column{List: true, Fields: []config.Column{{Name: "a"}}}, `[]`, pgtable.JSON, false},
	} {
		p, room := newProfile(c.declared), maxMembers
		for _, value := range gjson.Parse(c.values).Array() {
			p.add(value, 0, &room)
		}
		assert.Equal(t, pgtable.Field{Name: "f", Type: c.want, Guessed: c.guessed}, p.sqlField("f"), "%+v", c)
	}
}
