package telemetry

// Sheet holds the figures of one scrape.
type Sheet map[*Metric]map[labelValues]parts

// parts holds a series' one number under "", or a histogram's several.
type parts map[string]float64

// blankSheet has every series that is known beforehand at zero: those of the websites, and if whole is set the rest.
func blankSheet(sites []labelledWebsite, whole bool) Sheet {
	sheet := Sheet{}
	for _, m := range catalog {
		if m.byWebsite() {
			sheet.zero(m, []string{""})
			for _, site := range sites {
				sheet.zero(m, []string{site.ID})
			}
		} else if whole {
			sheet.zero(m, nil)
		}
	}
	for _, site := range sites {
		sheet.Add(WebsiteInfo, 1, site.ID, site.Name)
	}
	return sheet
}

// zero adds the series that begin with the given labels.
func (s Sheet) zero(m *Metric, labels []string) {
	if len(labels) == len(m.labels) {
		s.parts(m, labels)
		return
	}
	next := m.labels[len(labels)]
	if m.byWebsite() && labels[0] != "" {
		switch next.name {
		case jobType.name:
			next.values = next.values[:2]
		case stepName.name:
			return
		}
	}
	for _, value := range next.values {
		s.zero(m, append(labels, value))
	}
}

func (s Sheet) parts(m *Metric, labels []string) parts {
	var key labelValues
	copy(key[:], labels)
	if s[m] == nil {
		s[m] = map[labelValues]parts{}
	}
	if s[m][key] == nil {
		s[m][key] = parts{}
	}
	return s[m][key]
}

// Add adds to a counter or a gauge.
func (s Sheet) Add(m *Metric, value float64, labels ...string) { s.parts(m, labels)[""] += value }

// Value returns a counter's or a gauge's.
func (s Sheet) Value(m *Metric, labels ...string) float64 {
	var key labelValues
	copy(key[:], labels)
	return s[m][key][""]
}
