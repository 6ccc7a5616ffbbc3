package date

import (
	"slices"
	"strings"
	"time"
)

// source is something that may settle an ambiguity. An earlier one outweighs a later one.
type source int

const (
	byFormat source = iota
	byLocale
	byOwnValues
	byPageLanguage
	byOtherValues
	sources
)

// hintsOf reads a source when it is first needed, which for most dates is never.
func (r *Reader) hintsOf(s source) *hints {
	if r.hints[s] != nil {
		return r.hints[s]
	}
	var h hints
	switch s {
	case byFormat:
		if r.format != nil {
			h = r.format.hints
		}
	case byLocale:
		h = localeHints(r.settings.Locale)
	case byOwnValues:
		h = valueHints(r.own, r.yearMayLead())
	case byPageLanguage:
		h = localeHints(r.settings.PageLanguage)
	default:
		h = valueHints(r.others, r.yearMayLead())
	}
	r.hints[s] = &h
	return &h
}

// yearMayLead reports whether the page's language puts the year first whatever the separator.
func (r *Reader) yearMayLead() bool {
	h := r.hintsOf(byPageLanguage)
	return h.yearLeads && h.order == 0
}

// settle returns the one day that w stands for.
func (r *Reader) settle(w *written) (d day, err error) {
	if w.year, err = r.commonYear(w); err != nil {
		return d, err
	}
	o := dayFirst
	if w.separator != "" {
		if o, err = r.orderOf(w); err != nil {
			return d, err
		}
	}
	if d, err = r.named(w.in(o), w); err != nil {
		return d, err
	}
	if w.start != nil && d.exists() {
		end := d
		if w.start.separator != "" {
			d = w.start.in(o)
		} else {
			d.day = w.start.day.day
		}
		if d, err = r.named(d, w.start); err != nil {
			return d, err
		}
		if d.year = end.year; d.month > end.month {
			d.year--
		}
	}
	if !d.exists() {
		return d, errImpossible
	}
	return d, nil
}

// commonYear converts a Buddhist year, and refuses one that may be Buddhist, Persian or Islamic.
func (r *Reader) commonYear(w *written) (int, error) {
	const buddhistLead = 543
	speaks := func(language string) bool {
		if len(w.names) == 1 {
			return slices.Contains(w.names[0].languages, language)
		}
		return slices.Contains(r.hintsOf(byLocale).languages, language) ||
			r.settings.Locale == "" && slices.Contains(r.hintsOf(byPageLanguage).languages, language)
	}
	switch {
	case 2400 <= w.year && w.year < 2700 && speaks("th"):
		return w.year - buddhistLead, nil
	case 2400 <= w.year && w.year < 2700:
		return 0, errBuddhist
	case w.shortYear && speaks("th"), 1300 <= w.year && w.year < 1500 && (speaks("fa") || speaks("ar")):
		return 0, errCalendar
	}
	return w.year, nil
}

// named gives d the month that w names, if it names one.
func (r *Reader) named(d day, w *written) (day, error) {
	switch len(w.names) {
	case 0:
		return d, nil
	case 1:
		d.month = w.names[0].month
		return d, nil
	}
	for s := range sources {
		if m, ok := only(w.names, r.hintsOf(s).speaks); ok {
			d.month = m.month
			return d, nil
		}
	}
	return d, errMonth
}

func (r *Reader) orderOf(w *written) (order, error) {
	possible, usual := w.orders(), w.usualOrders()
	if possible == 0 {
		return 0, errImpossible
	}
	if o, ok := w.agreedOrder(possible); ok {
		return o, nil
	}
	usualOrder, agreed := w.agreedOrder(usual)
	doubted := false
	for s := range sources {
		said := r.hintsOf(s).orderOf(w)
		switch {
		case said&possible == 0:
		case !said.isOne() && !agreed:
			return 0, errMixedOrders
		case s == byPageLanguage && said == monthFirst && w.separator == ".":
			doubted = true // many sites in other languages keep their template's en-US
		case said.isOne():
			return said, nil
		}
	}
	switch {
	case agreed:
		return usualOrder, nil
	case w.separator == "." && !doubted: // no locale puts the month first with points
		return dayFirst, nil
	}
	return 0, errOrder
}

// agreedOrder returns one of the orders, if all give the same day.
func (w *written) agreedOrder(orders order) (order, bool) {
	first := orders & -orders
	for o := first; o <= yearFirst; o <<= 1 {
		if orders&o != 0 && w.in(o) != w.in(first) {
			return 0, false
		}
	}
	return first, true
}

// placeOf returns a zone that is spelt out. Australia has an Eastern and a Central time of its own.
func (r *Reader) placeOf(z writtenZone) (*time.Location, error) {
	if z.place == nil {
		return nil, errZoneName
	}
	first, _, _ := strings.Cut(z.name, " ")
	isAustralian := slices.Contains(r.hintsOf(byLocale).countries, "AU") || r.settings.Locale == "" && slices.Contains(r.hintsOf(byPageLanguage).countries, "AU") ||
		r.settings.Zone != nil && strings.HasPrefix(r.settings.Zone.String(), "Australia/")
	if isAustralian && among(first, "eastern central") && !strings.Contains(z.name, "europe") {
		return zoneNamed(strings.Fields("australian " + z.name)).place, nil
	}
	return z.place, nil
}

// zoneOf returns the zone that a text names for a time.
func (r *Reader) zoneOf(m *moment) (*time.Location, error) {
	z := m.clock.zone
	if z.isSpelled {
		return r.placeOf(z)
	}
	meanings := zones[z.name]
	if own := r.settings.Zone; own != nil && z.name != "" {
		// Sites write a zone's winter name in summer too, so both seasons are asked.
		for months := 0; months < 12; months += 3 {
			name, offset := m.day.midnight().AddDate(0, months, 0).In(own).Zone()
			_, fits := only(meanings, func(m zoneMeaning) bool { return m.minutes*60 == offset })
			if strings.EqualFold(name, z.name) || fits && months == 0 {
				return time.FixedZone("", offset), nil
			}
			if meanings == nil && z.sure() == nil && strings.ContainsAny(name, "+-") { // the zone has no abbreviation to compare
				return own, nil
			}
		}
	}
	if zone := z.sure(); zone != nil {
		return zone, nil
	}
	if meanings == nil {
		return nil, errUnknownZone
	}
	for s := range sources {
		if meaning, ok := only(meanings, r.hintsOf(s).isIn); ok {
			return meaning.location(), nil
		}
	}
	if z.name == "cst" && m.inFeed { // RFC 822 defines it
		return meanings[0].location(), nil
	}
	return nil, errZone
}
