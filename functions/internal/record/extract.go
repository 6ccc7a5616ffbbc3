package record

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/extract"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/number"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// Ready returns why a page that an extractor is to read should not be asked for yet, or nil.
// unaffordable says why a paid call would be refused.
func (r *Recorder) Ready(unaffordable func() error) error {
	if r.Recipe == nil || r.Task.Kind != frontier.KindPage {
		return nil
	}
	if err := r.Extractor.Ready(r.Recipe); err != nil {
		return err
	}
	return unaffordable()
}

// extract returns an item with the fields that its step's extractor reads.
func (r *Recorder) extract(ctx context.Context, u weburl.URL, item workflow.Item, offered *insight.Product) (workflow.Item, error) {
	content := contentOf(&item, offered)
	if content == "" {
		return item, nil
	} else if len(content) > extract.MaxContent {
		content, r.truncated = strings.ToValidUTF8(content[:extract.MaxContent], ""), true
	}
	answer, err := r.Extractor.Read(ctx, r.Recipe, extract.Input{Tenant: r.Plan.TenantID, Job: r.Plan.JobID, URL: u.String(), Content: content})
	if err != nil {
		return item, err
	}
	r.Program.AddFields(&item, answer)
	return item, nil
}

// contentOf adds to an item's text what main text may leave out: a listed item's fields, or a page's offer.
func contentOf(item *workflow.Item, offered *insight.Product) string {
	parts := []string{item.Title, item.Content}
	if item.Key != "" || item.Content == "" {
		parts = append(parts, item.Fields)
	}
	if offered != nil {
		parts = append(parts, offerText(*offered))
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

// withPriceField returns the product with the price that the item's own fields give, if they give one.
func withPriceField(offered *insight.Product, item workflow.Item) *insight.Product {
	fields := gjson.GetMany(item.Metadata, "price", "currency")
	var priced insight.Product
	if offered != nil {
		priced = *offered
	}
	price, currency := number.ShopPrice(fields[0].String(), fields[1].String())
	switch {
	case price == "" || fields[0].Type == gjson.JSON:
		return offered
	case fields[0].Type == gjson.Number: // which has no grouping
		price = strconv.FormatFloat(fields[0].Num, 'f', -1, 64)
	}
	priced.Price, priced.Currency = price, cmp.Or(currency, priced.Currency)
	return &priced
}
