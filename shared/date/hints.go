package date

import (
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// hints is what one source, such as a locale or the field's other values, says of how dates are written.
type hints struct {
	// order holds for any separator, and orders for one. More than one order in a set is a contradiction.
	order  order
	orders map[string]order
	// yearLeads is set where a date of three short numbers begins with its year.
	yearLeads            bool
	languages, countries []string
}

// orderOf returns the orders that the source speaks for.
func (h *hints) orderOf(w *written) order {
	if h.yearLeads && w.shortYear {
		return yearFirst
	}
	return h.order | h.orders[w.separator]
}

func (h *hints) speaks(m monthMeaning) bool {
	return slices.ContainsFunc(m.languages, func(l string) bool { return slices.Contains(h.languages, l) })
}

func (h *hints) isIn(m zoneMeaning) bool {
	return slices.ContainsFunc(h.countries, func(c string) bool { return strings.Contains(m.countries, c) })
}

func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

const dayFirstLanguages = "af ar az be bg bn bs ca cs cy da de el es et fi fr ga gl he hi hr hy id is it ka kk lv mk ms nb nl nn no pl pt ro ru sk sl sq sr sv ta th tr uk ur vi"

// localeHints reads a tag such as "en-GB".
func localeHints(locale string) (h hints) {
	tag, err := language.Parse(locale)
	if err != nil {
		return h
	}
	base, _, region := tag.Raw()
	name, country := base.String(), ""
	if region.IsCountry() {
		country = region.String()
	}
	h.languages = []string{name}
	// A language's likeliest country is a guess where many countries speak it.
	if likely, _ := tag.Region(); country != "" || among(name, "zh hi he ga bn ta") {
		h.countries = []string{likely.String()}
	}
	switch {
	case name == "en" && among(country, "US PH PR GU"):
		h.order = monthFirst
	case name == "en" && (country == "" || country == "CA"), name == "es" && among(country, "US PR PA"): // both orders are in use
	case name == "en", name == "zh" && among(country, "HK MO SG"):
		h.order = dayFirst
	case among(name, "ja zh ko hu lt mn"):
		h.yearLeads = true
	case among(name, dayFirstLanguages):
		h.order, h.yearLeads = dayFirst, name == "sv" && country != "FI"
	}
	return h
}

// valueHints learns from the texts that can be read in only one way.
func valueHints(texts []string, yearMayLead bool) hints {
	h := hints{orders: map[string]order{}}
	add := func(list *[]string, name string) {
		if name != "" && !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	var t tokens
	for _, text := range texts {
		t = tokenize(withoutEra(text), t[:0], len(text))
		w, ok := t.firstOfRange()
		if !ok {
			continue
		}
		o := w.usualOrders()
		if yearMayLead {
			o = w.orders()
		}
		if w.separator != "" && o.isOne() {
			h.orders[w.separator] |= o
		}
		if len(w.names) == 1 {
			for _, name := range w.names[0].languages {
				add(&h.languages, name)
			}
		}
		if c, ok := t.clockOf(&w); ok && len(zones[c.zone.name]) == 1 {
			add(&h.countries, zones[c.zone.name][0].countries)
		}
	}
	return h
}

func (o order) isOne() bool { return o != 0 && o&(o-1) == 0 }
