package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/extract"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/understand/product"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

// mayExtract returns why a page that an extractor is to read should not be asked for yet, or nil.
func (t *pageTask) mayExtract() error {
	recipe := t.program.recipes[t.task.Step]
	if recipe == nil || t.task.Kind != frontier.KindPage {
		return nil
	}
	if err := t.extractor.Ready(recipe); err != nil {
		return extractionError(err)
	}
	return t.unaffordable()
}

// extract adds to an item the fields that its step's extractor reads, if it has one.
func (t *pageTask) extract(ctx context.Context, reply *polite.Reply, item *workflow.Item, offered *insight.Product) error {
	recipe := t.program.recipes[t.task.Step]
	if recipe == nil || t.download || t.isShell() {
		return nil
	}
	content := contentOf(item, offered)
	if content == "" {
		return nil
	} else if len(content) > extract.MaxContent {
		content = strings.ToValidUTF8(content[:extract.MaxContent], "")
		t.warning = fmt.Sprintf("The extractor was given only the first %d kB of a longer page; select the part that it should read", extract.MaxContent/1000)
	}
	answer, err := t.extractor.Read(ctx, recipe, extract.Page{Tenant: t.plan.TenantID, Job: t.plan.JobID, URL: reply.URL.String(), Content: content})
	if err != nil {
		return extractionError(err)
	}
	t.program.AddFields(item, answer)
	return nil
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

func extractionError(err error) error {
	failure, ok := errors.AsType[*extract.Error](err)
	switch {
	case !ok:
		return err
	case failure.Unfit:
		return polite.Fail(outcome.BadExtraction, failure.Detail)
	}
	return &polite.StopError{State: outcome.Failed, Reason: outcome.ProviderError, Detail: failure.Detail, Retry: failure.Retry}
}

// withPriceField returns the product with the price that the item's own fields give, if they give one.
func withPriceField(offered *insight.Product, item workflow.Item) *insight.Product {
	fields := gjson.GetMany(item.Metadata, "price", "currency")
	var priced insight.Product
	if offered != nil {
		priced = *offered
	}
	price, currency := product.ReadPrice(fields[0].String(), fields[1].String())
	switch {
	case price == "" || fields[0].Type == gjson.JSON:
		return offered
	case fields[0].Type == gjson.Number: // which has no grouping
		price = strconv.FormatFloat(fields[0].Num, 'f', -1, 64)
	}
	priced.Price, priced.Currency = price, cmp.Or(currency, priced.Currency)
	return &priced
}
