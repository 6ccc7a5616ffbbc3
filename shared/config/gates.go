package config

import (
	"cmp"
	"time"

	"github.com/trawl/trawl/shared/fault"
)

// Gates lets a job pass the age and consent gates of its sites. A config may give just true.
type Gates struct {
	Enabled bool `json:"enabled"`
	// Cookies are tried before the common ones. Their values may hold ${…}.
	Cookies   map[string]string `json:"cookies,omitempty" refs:"job"`
	BirthDate string            `json:"birth_date,omitempty"`
}

const defaultBirthDate = "1980-01-01"

// Birth returns the date to give to a valid config's gates.
func (g *Gates) Birth() time.Time {
	birth, _ := g.birth()
	return birth
}

func (g *Gates) birth() (time.Time, error) {
	return time.Parse(time.DateOnly, cmp.Or(g.BirthDate, defaultBirthDate))
}

func (g *Gates) validate(faults *fault.List) {
	validateCookies(faults, "cookies", g.Cookies)
	if birth, err := g.birth(); err != nil || birth.Year() < 1900 || birth.After(time.Now()) {
		faults.Add("birth_date", "must be a past date from 1900 on, written like %q", defaultBirthDate)
	}
}
