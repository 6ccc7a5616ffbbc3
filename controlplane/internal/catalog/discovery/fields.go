package discovery

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/controlplane/internal/catalog/product"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/insight"
)

// maxName is the most characters of a name, an award or the like. It leaves room for a host in a website's name.
const maxName = 200

var year = regexp.MustCompile(`\b(?:18|19|20)\d\d\b`)

// fields are a record's, without those that are empty.
type fields map[string]json.RawMessage

func fieldsOf(record records.Record) fields {
	f := fields{}
	_ = json.Unmarshal([]byte(record.Metadata), &f) // it was stored as an object
	maps.DeleteFunc(f, func(_ string, value json.RawMessage) bool {
		return slices.Contains([]string{"null", `""`, "[]", "{}"}, string(value))
	})
	return f
}

// raw returns a field as text, or the first of a list.
func (f fields) raw(name string) string {
	value := gjson.ParseBytes(f[name])
	if value.IsArray() {
		value = value.Get("0")
	}
	if value.Type == gjson.JSON {
		return ""
	}
	return value.String()
}

// take removes a field, and returns it on one line.
func (f fields) take(name string) string {
	defer delete(f, name)
	return oneLine(f.raw(name))
}

// offer gives a field that is missing.
func (f fields) offer(name, value string) {
	if f[name] == nil && value != "" {
		f[name], _ = json.Marshal(value) // a string always marshals
	}
}

func oneLine(text string) string {
	line := []rune(strings.Join(strings.Fields(database.Text(text)), " "))
	return strings.TrimSpace(string(line[:min(len(line), maxName)]))
}

// sightingOf returns the product that a record tells of. Its own fields win over the page's product data.
func sightingOf(record records.Record) product.Sighting {
	var page insight.Page
	_ = json.Unmarshal([]byte(record.Insight), &page) // a record may have none
	f, offered := fieldsOf(record), cmp.Or(page.Product, &insight.Product{})
	f.offer(config.NameField, offered.Name)
	f.offer(config.BrandField, offered.Brand)
	f.offer("sku", offered.SKU)
	f.offer("gtin", offered.GTIN)
	f.offer("image", append(offered.Images, "")[0])
	if offered.Price != "" { // which the worker has read from these, if they are there
		delete(f, "price")
		delete(f, "currency")
	}
	s := product.Sighting{Brand: oneLine(f.raw(config.BrandField)), Source: product.Source{
		URL: record.FinalURL, Name: f.take(config.NameField), Price: offered.Price, Currency: offered.Currency, Availability: offered.Availability,
		PageID: record.ID, JobID: record.JobID, SeenAt: record.CrawledAt,
	}}
	s.Attributes = f.text()
	return s
}

// entryOf returns the product and the award in a competition's record. A results page is no shop,
// and its product data is not about any one of its rows.
func entryOf(record records.Record, competition string) product.Sighting {
	f := fieldsOf(record)
	s := product.Sighting{Brand: oneLine(f.raw(config.BrandField)), Source: product.Source{
		URL: record.FinalURL, Name: f.take(config.NameField), PageID: record.ID, JobID: record.JobID, SeenAt: record.CrawledAt,
	}}
	when, _ := strconv.ParseInt(year.FindString(f.take("year")), 10, 32) // which gives 0 if there is none
	award := product.Award{
		Competition: cmp.Or(f.take("competition"), competition), Year: int32(when), Award: f.take("award"), Category: f.take("category"), URL: s.URL,
	}
	if s.Attributes = f.text(); award.Award != "" {
		s.Award = &award
	}
	return s
}

func (f fields) text() string {
	text, _ := json.Marshal(f) // they were read from JSON
	return string(text)
}
