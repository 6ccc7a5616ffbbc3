package records

import (
	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/weburl"
)

// latest is the part of a row of last_records that the view page_latest and a website's export go
// by. It rides on the row that a commit writes anyway, so it adds no statement and no lock.
type latest struct {
	urlID, finalID, canonical *string
	host, hostname            *string
	class, lang               *string
	listing                   *Key
}

func latestOf(rec *record) latest {
	u, err := weburl.Parse(rec.page.URL)
	if err != nil || rec.item.Key != "" {
		return latest{listing: rec.response}
	}
	known := gjson.GetMany(rec.item.Insight, "class_label", "lang")
	l := latest{
		urlID: new(u.ID()), host: new(u.Host()), hostname: new(u.Hostname()),
		class: new(known[0].Str), lang: new(database.Text(known[1].Str)),
	}
	canonical := u.Canonical()
	if canonical != rec.page.URL {
		l.canonical = &canonical
	}
	if !rec.page.FinalURL.IsZero() && rec.page.FinalURL.Canonical() != canonical {
		l.finalID = new(rec.page.FinalURL.ID())
	}
	return l
}
