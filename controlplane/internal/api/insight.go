package api

import (
	"cmp"
	"encoding/json"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/trawl/trawl/controlplane/internal/store"
	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/insight"
)

// pageMessage returns a whole record.
func pageMessage(r store.Record) *trawlv1.Page {
	var (
		known struct {
			insight.Page
			OG json.RawMessage `json:"og"`
		}
		page = barePage(r)
	)
	_ = json.Unmarshal([]byte(r.Insight), &known) // a record that has none keeps the zero values
	page.Description, page.Lang, page.Author, page.PublishedAt = known.Description, known.Lang, known.Author, known.PublishedAt
	page.CanonicalUrl, page.Og, page.Headings = known.CanonicalURL, cmp.Or(string(known.OG), page.Og), known.Headings
	page.JsonLd, page.Microdata = texts(known.JSONLD), texts(known.Microdata)
	page.WordCount, page.LinksOut = int64(known.WordCount), int64(known.LinksOut)
	page.ClassLabel, page.Topics, page.Product = string(known.Class), known.Topics, productMessage(known.Product)
	return page
}

// appendRecord appends the line of pageMessage(r). A stored insight has the names and shapes of a
// Page's fields, so its values are copied: decoding them would cost more than the rest of an export.
func appendRecord(b []byte, r store.Record) []byte {
	page, members := barePage(r), apijson.Members(r.Insight)
	var product *insight.Product
	if text := members["product"]; text != "" && json.Unmarshal([]byte(text), &product) == nil {
		page.Product = productMessage(product) // which shows its empty fields too
	}
	return apijson.AppendRecord(b, page, func(name protoreflect.Name) string {
		if name == "product" {
			return ""
		}
		return members[string(name)]
	})
}

func productMessage(p *insight.Product) *trawlv1.Product {
	if p == nil {
		return nil
	}
	return &trawlv1.Product{
		Name: p.Name, Price: p.Price, Currency: p.Currency, Sku: p.SKU, Gtin: p.GTIN, Brand: p.Brand, Availability: p.Availability, Images: p.Images,
	}
}

func texts(values []json.RawMessage) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}
