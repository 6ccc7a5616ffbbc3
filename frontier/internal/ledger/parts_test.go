package ledger_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/fingerprint"
)

// longList lists the items from one number up to another. Every thousandth has the price.
func longList(from, to int, price string) ledger.Result {
	r := lists("")
	r.Items = nil
	for i := from; i < to; i++ {
		name, text := strconv.Itoa(i), ""
		if i%1000 == 0 {
			text = price
		}
		r.Items = append(r.Items, records.Item{Key: name, Title: name, Content: text, Print: fingerprint.Of(fingerprint.Page{Title: name, Text: text})})
	}
	return r
}

func TestAListOfSeveralPartsIsStoredOnceInOrderAndCompared(t *testing.T) {
	w, spec := newWorld(t), listToDetail()
	spec.Config.Steps = spec.Config.Steps[:1]
	spec.Start = append(spec.Start, ledger.Link{Kind: ledger.KindPage, URL: at("/more")}, ledger.Link{Kind: ledger.KindPage, URL: at("/whole")})
	changes := func(j *job) []string {
		return query[string](w, `SELECT change || ' ' || count(*) FROM records WHERE job = $1 GROUP BY change ORDER BY change`, j.num)
	}

	first := w.crawl(spec, pages{"/list": longList(0, 2100, "9"), "/more": longList(2000, 2200, "9"), "/whole": reads("Whole", "page")})
	assert.Equal(t, []string{"new 2201"}, changes(first))
	assert.Equal(t, []int{2200}, query[int](w, `SELECT count(*) FROM records r JOIN versions v ON v.id = version WHERE job = $1 AND title = (seq - 1)::text`, first.num))

	second := w.crawl(spec, pages{"/list": longList(0, 2100, "8"), "/more": longList(2000, 2250, "8"), "/whole": reads("Whole", "page")})
	assert.Equal(t, []string{"changed 3", "new 50", "unchanged 2198"}, changes(second))
	assert.Equal(t, []int{2251}, query[int](w, `SELECT count(*) FROM last_records l JOIN records r ON r.id = l.record WHERE job = $1`, second.num))
}
