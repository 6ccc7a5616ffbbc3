package mend_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/heal/mend"
)

// catalogue returns two pages of an API, and a page for each tea. Its formats get the rows, and a tea's name and weight.
func catalogue(first, last, row string) pages {
	site, rows := shop{}.pages(), []string{}
	for i, tea := range teas {
		rows = append(rows, strings.ReplaceAll(fmt.Sprintf(row, tea, 50+i), "LINK", "/tea/"+strings.ToLower(tea)))
	}
	site[origin+"/"], site[origin+"/?page=2"] = fmt.Sprintf(first, strings.Join(rows[:8], ",")), fmt.Sprintf(last, strings.Join(rows[8:], ","))
	return site
}

func TestEveryKindOfStepIsRepaired(t *testing.T) {
	t.Parallel()
	const (
		api    = `{"base_url":"` + origin + `/","steps":[{"name":"api","type":"crawl","method":"api","config":{%s"response":{"data_path":"teas",%s}}}%s]}`
		fields = `"metadata_fields":{"name":"name","grams":"grams"}`
		detail = `,{"name":"tea","type":"scrape","input_from":"api","selectors":{"garden":".garden"}}`
		plain  = `{"teas":[%s]}`
		row    = `{"name":%q,"grams":%d,"href":"LINK"}`
	)
	held := strings.Replace(fmt.Sprintf(api, "", `"from":"#state",`+fields, ""), `"method":"api",`, "", 1)
	in := func(id, around string) string {
		return `<h1>Teas</h1><script type="application/json" id=` + id + `>` + around + `</script>`
	}
	advert := `<article class=card><h2><a href="/club">Join our club</a></h2></article>`
	for name, c := range map[string]struct {
		config   string
		was, now pages
	}{
		"where":                {strings.Replace(named, `"type":"crawl"`, `"type":"crawl","where":"price > 20"`, 1), shop{}.pages(), shop{around: cards, row: cardRow}.pages()},
		"required drops some":  {named, shop{}.pages(), shop{around: "<main>" + advert + "%s" + advert + "</main>", row: cardRow}.pages()},
		"adverts among rows":   {positional, shop{}.pages(), shop{around: "<main>" + advert + "%s" + advert + "</main>", row: cardRow}.pages()},
		"a secret in a header": {strings.Replace(named, `"steps"`, `"global_config":{"headers":{"X-Key":"${ENV.TEA_KEY}"}},"steps"`, 1), shop{}.pages(), shop{around: cards, row: cardRow}.pages()},
		"a JSON pager": {fmt.Sprintf(api, `"pagination":{"type":"cursor_based","next_page_indicator":"next"},`, fields, ""),
			catalogue(`{"teas":[%s],"next":"/?page=2"}`, plain, row), catalogue(`{"teas":[%s],"links":{"next":"/?page=2"}}`, plain, row)},
		"url_field": {fmt.Sprintf(api, "", `"url_field":"href",`+fields, detail),
			catalogue(plain, plain, row), catalogue(plain, plain, `{"name":%q,"grams":%d,"links":{"page":"LINK"}}`)},
		"url_field as a path": {fmt.Sprintf(api, "", `"url_field":"links.page",`+fields, detail),
			catalogue(plain, plain, `{"name":%q,"grams":%d,"links":{"page":"LINK"}}`), catalogue(plain, plain, row)},
		"url_field alone": {fmt.Sprintf(api, "", `"url_field":"href"`, detail),
			catalogue(plain, plain, row), catalogue(`{"data":[%s]}`, plain, row)},
		"from":              {held, catalogue(in("state", plain), plain, row), catalogue(in("props", plain), plain, row)},
		"from and its path": {held, catalogue(in("state", plain), plain, row), catalogue(in("props", `{"page":{"stock":[%s]}}`), plain, `{"title":%q,"grams":%d}`)},
	} {
		t.Run(name, func(t *testing.T) {
			rows := crawl(t, c.config, c.was)
			require.GreaterOrEqual(t, len(rows), 8)
			result, _ := heal(t, c.config, rows, c.was)
			assert.Equal(t, mend.Healthy, result.State, result.Message)

			result, _ = heal(t, c.config, rows, c.now)
			require.Equal(t, mend.Proposed, result.State, result.Message)
			assert.Equal(t, rows, crawl(t, result.Config, c.now))
			assert.Equal(t, strings.Contains(c.config, "${ENV.TEA_KEY}"), strings.Contains(result.Config, "${ENV.TEA_KEY}"))
			assert.NotContains(t, fmt.Sprint(result), "withheld")
		})
	}
}

func TestAStepOnASpiderIsRepairedFromItsRememberedPages(t *testing.T) {
	t.Parallel()
	const spider = `{"base_url":"` + origin + `/","spider":{},"steps":[{"name":"tea","type":"scrape","match":["/tea/*"],"selectors":{"name":"h1","garden":".garden"}}]}`
	rows := crawl(t, listed, shop{}.pages())
	result, _ := heal(t, spider, rows, shop{}.pages())
	assert.Equal(t, mend.Healthy, result.State, result.Message)

	result, asked := heal(t, spider, rows, shop{detail: newDetail}.pages())
	require.Equal(t, mend.Proposed, result.State, result.Message)
	assert.Equal(t, []string{rows[0].URL, rows[1].URL, rows[2].URL}, asked)
	assert.Equal(t, []map[string]any{rows[0].Values, rows[1].Values, rows[2].Values}, result.After)
	assert.Contains(t, result.Config, `"match":["/tea/*"]`)
}
