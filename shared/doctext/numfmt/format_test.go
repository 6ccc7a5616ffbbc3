package numfmt_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/doctext/numfmt"
)

func TestANumberReadsAsItsFormatShowsIt(t *testing.T) {
	const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	for _, c := range []struct {
		code  string
		value float64
		want  string
	}{
		{"General", 0.30000000000000004, "0.3"}, {"General", -4006381333931, "-4006381333931"}, {"@", 7, "7"}, {`General" kg"`, 2.5, "2.5 kg"},
		{"0.00", 1.005, "1.01"}, {"0", 2.5, "3"}, {"0.0", -0.01, "0.0"}, {"00000", 501, "00501"}, {"#.##", 0.5, ".5"},
		{"#,##0", -1234567, "-1,234,567"}, {`0.0,,"M"`, 1250000, "1.3M"}, {"0.0%", 0.075, "7.5%"}, {"000-0000", 5550100, "555-0100"},
		{`#,##0.00\ [$€-407];[Red]\-#,##0.00\ [$€-407]`, -1234.5, "-1,234.50 €"},
		{accounting, 1234.5, "$1,234.50"}, {accounting, -3, "$(3.00)"}, {accounting, 0, "$-"}, {";;;", 4, ""},
		{`[>=1000]0,"k";0`, 12400, "12k"}, {`[>=1000]0,"k";0`, -12, "-12"},
		{"0.00E+00", 12345, "1.23E+04"}, {"0.00E+00", 0.0009999, "1.00E-03"}, {"##0.0E+0", 12345, "12.3E+3"},
		{"# ?/?", 1.75, "1 3/4"}, {"# ?/8", 0.5, "4/8"}, {"# ?/?", 2, "2"},
		{numfmt.BuiltIn(14), 46090, "2026-03-09"}, {"dd/mm/yy hh:mm", 46090.5625, "09/03/26 13:30"}, {"yyyy-mm-dd", 1, "1900-01-01"},
		{`[$-F800]dddd\,\ mmmm\ d\,\ yyyy`, 46090, "Monday, March 9, 2026"}, {`yyyy"年"m"月"d"日"`, 46090, "2026年3月9日"},
		{"h:mm AM/PM", 0.5, "12:00 PM"}, {"[h]:mm:ss", 1.5, "36:00:00"}, {"mm:ss.0", 61.25 / 86400, "01:01.3"}, {"h:mm:ss", 0.3333333, "8:00:00"},
	} {
		assert.Equal(t, c.want, numfmt.Parse(c.code).Show(c.value, false), c.code)
	}
	assert.Equal(t, "1904-01-02", numfmt.Parse("yyyy-mm-dd").Show(1, true))
}

func TestAnyCodeShowsAnyNumberBriefly(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Fields(`0 # ? . , % / ; E+ e- " \ [ ] [h] [$ [<1] m d s AM/PM General @ _ * 8 é`))
	rapid.Check(t, func(t *rapid.T) {
		format := numfmt.Parse(strings.Join(rapid.SliceOfN(pieces, 0, 10).Draw(t, "code"), ""))
		assert.Less(t, len(format.Show(rapid.Float64().Draw(t, "value"), false)), 500)
	})
}
