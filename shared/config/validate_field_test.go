package config

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/fault"
)

func TestAFieldsFaultSaysWhatToWrite(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		field Field
		want  string
	}{
		{Field{Regex: `(?<=\$)\d+`}, "no lookahead or lookbehind"},
		{Field{Regex: `\d+(?! kg)`}, "no lookahead or lookbehind"},
		{Field{Regex: `(a)\1`}, "no backreferences"},
		{Field{Regex: `(?P<q>a)(?P=q)`}, "no backreferences"},
		{Field{Regex: `(a`}, "missing closing )"},
		{Field{Format: "number"}, `did you mean "as": "number"`},
		{Field{As: AsInteger, Default: "none"}, "default: must be a whole number"},
		{Field{As: AsInteger, Default: json.Number("1.5")}, "default: must be a whole number"},
		{Field{As: AsDate, Default: "unknown"}, "default: must be a date"},
		{Field{As: AsBoolean, Type: "array", Default: []any{"no"}}, "default: must be true or false"},
		{Field{Type: "array", Default: "none"}, "default: must be a list"},
		{Field{As: AsInteger, Default: "none", Expr: "value"}, ""},
		{Field{As: AsPrice, Default: json.Number("0.5")}, ""},
		{Field{As: AsDate, Default: "2024-02-29"}, ""},
		{Field{Default: false}, ""},
	} {
		var faults fault.List
		if c.field.validateShaping(&faults); c.want == "" {
			assert.NoError(t, faults.Err())
		} else {
			assert.ErrorContains(t, faults.Err(), c.want)
		}
	}
}
