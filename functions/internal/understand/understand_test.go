package understand_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/understand"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/weburl"
)

var here = weburl.MustParse("https://shop.test/kettles/copper")

func read(body []byte) (string, insight.Page) {
	p := page.Read(body, "text/html; charset=utf-8", here, page.Options{})
	defer p.Release()
	reading := understand.Read(&p, here)
	return reading.Text(), reading.Insight(reading.Text(), "")
}

const kettle = `<!doctype html><html lang="de-DE"><title>Kupferkessel | Kesselhaus</title>
<meta name="description" content="Ein Kessel aus Kupfer."><link rel="canonical" href="/kupferkessel">
<script type="application/ld+json">{"@type": "Product", "name": "Kupferkessel", "sku": "KK-2",
  "offers": {"@type": "Offer", "price": "1.299,00", "priceCurrency": "EUR", "availability": "https://schema.org/InStock"},}</script>
<nav><a href="/">Start</a> <a href="/kessel">Alle Kessel</a></nav>
<main><h1>Kupferkessel</h1>
<p>Der Kupferkessel wird von Hand getrieben und fasst zwei Liter. Das Kupfer leitet die Wärme schnell, und der Griff bleibt dabei kühl.</p>
<p>Innen ist der Kupferkessel verzinnt, so dass er auch für Tee und für Obst taugt. Er passt auf jeden Herd.</p>
<button>In den Warenkorb</button></main>
<footer><a href="/impressum">Impressum</a></footer>`

func TestAProductPageIsUnderstoodWhole(t *testing.T) {
	t.Parallel()
	text, got := read([]byte(kettle))
	assert.Contains(t, text, "bleibt dabei kühl.\nInnen ist")
	assert.NotContains(t, text, "Alle Kessel")
	assert.NotContains(t, text, "Impressum")

	assert.Equal(t, "de", got.Lang)
	assert.Equal(t, "https://shop.test/kupferkessel", got.CanonicalURL)
	assert.Equal(t, insight.ClassProduct, got.Class)
	assert.Equal(t, &insight.Product{Name: "Kupferkessel", Price: "1299.00", Currency: "EUR", SKU: "KK-2", Availability: insight.InStock}, got.Product)
	assert.Equal(t, len(strings.Fields(text)), got.WordCount)
	assert.Equal(t, 3, got.LinksOut)
	assert.Contains(t, got.Topics, "kupferkessel")
}

// hardPage is a start, and a piece that is repeated after it.
type hardPage struct{ start, piece string }

func (h hardPage) fill(size int) []byte {
	return []byte(h.start + strings.Repeat(h.piece, size/len(h.piece)) + "<p>The last words of the page.")
}

const productMarkup = `<meta property="og:type" content="product"><h1>Kettle</h1><button>Add to cart</button>`

var hardPages = map[string]hardPage{
	"nested":     {productMarkup, `<div class="price" itemscope itemprop="offers">$1.00 `},
	"paragraphs": {"", "<p>Some words, and then some more words. "},
	"table":      {"<table>", "<tr><td>1<td><a href=/a>b</a>"},
	"headings":   {"", "<h2><span>Title "},
	"unclosed":   {"", "<b><x-y></z><li></a></p>"},
	"one word":   {"<p>", "abcdefgh"},
	"han":        {"<p>", "铜壶导热很快"},
	"scripts":    {"", `<script type="application/ld+json">{"@type":"Product","a":[[[</script>`},
	"spans":      {"<table>", "<tr><td rowspan=9999>A cell<td><i title=Yes></i>"},
	"formulas":   {"", "<span class=MathJax_Preview>x</span><math><mi>x</mi></math>"},
	"gutters":    {"<div class='" + strings.Repeat("A", 50_000) + "'>", "<div class=ln>1</div>"},
	"prices":     {productMarkup, `<span class="price">€ 12,00</span> SKU: A1 `},
}

func TestAHardPageIsStillRead(t *testing.T) {
	t.Parallel()
	for name, shape := range hardPages {
		text, got := read(shape.fill(200 << 10))
		assert.NotEmpty(t, text, name)
		stored, err := json.Marshal(got)
		require.NoError(t, err, name)
		assert.Less(t, len(stored), 1<<20, name)
	}
}

func FuzzUnderstand(f *testing.F) {
	f.Add([]byte(kettle))
	for _, shape := range hardPages {
		f.Add(shape.fill(200))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		p := page.Read(body, "text/html", here, page.Options{})
		reading := understand.Read(&p, here)
		stored, err := json.Marshal(reading.Insight(reading.Text(), ""))
		require.NoError(t, err)
		for _, text := range []string{reading.Text(), reading.Markdown(), string(stored)} {
			require.True(t, utf8.ValidString(text) && !strings.Contains(text, "\x00"), "%q cannot be stored", text)
		}
	})
}
