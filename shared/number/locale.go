package number

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// locale is what a language tag says of numbers. Its zero value says nothing.
type locale struct {
	decimal          byte
	language, region string
	// isRegionGiven is unset if region is only the likeliest for the language.
	isRegionGiven bool
}

// CheckLocale returns an error unless it is known how locale writes numbers. An empty one is no fault.
func CheckLocale(locale string) error {
	if locale != "" && localeOf(locale).decimal == 0 {
		return errors.New(`not a known locale; give a language such as "de", or one with a region such as "en-GB"`)
	}
	return nil
}

func localeOf(name string) locale {
	tag, err := language.All.Parse(name)
	if err != nil {
		return locale{}
	}
	base, confidence := tag.Base()
	region, given := tag.Region()
	if base.String() == "no" { // the tables have Norwegian only as Bokmål
		tag = language.MustParse("nb")
	}
	if index, _ := language.CompactIndex(tag); index == 0 || confidence != language.Exact {
		return locale{}
	}
	l := locale{'.', base.String(), region.String(), given == language.Exact}
	if strings.Contains(message.NewPrinter(tag).Sprintf("%.1f", 0.5), ",") {
		l.decimal = ','
	}
	return l
}

// speaks reports whether the field is in one of these languages.
func (r *Reader) speaks(languages ...string) bool {
	return slices.Contains(languages, cmp.Or(r.locale().language, r.page().language))
}
