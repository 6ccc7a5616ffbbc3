package spot_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/controlplane/internal/learn/spot"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
)

const address = "https://shop.test/list/"

type n = json.Number

func TestAValueIsFoundWhateverItsSpellingAndItsShapeReadsAnother(t *testing.T) {
	for _, c := range []struct {
		markup string
		want   any
		other  string
		gives  any
	}{
		{`<p>It’s  A–Z</p>`, "it's a-z", `<p>B</p>`, "B"},
		{`<p>Cafe&#769; <b>Noir</b></p>`, "Café Noir", `<p>B</p>`, "B"},
		{`<p>Closes 15th July 2024</p>`, "2024-07-15", `<p>1 May 2025</p>`, "2025-05-01"},
		{`<p>03/04/2026</p>`, "2026-03-04", `<p>05/06/2026</p>`, "2026-05-06"},
		{`<p>03/04/26</p>`, "2026-04-03", `<p>05/06/26</p>`, "2026-06-05"},
		{`<p>7/15/2024</p>`, "2024-07-15", `<p>5/6/2026</p>`, "2026-05-06"},
		{`<p>From 1 May 2024 until 9 June 2024</p>`, "2024-06-09", `<p>From 2 May 2025 until 10 July 2025</p>`, "2025-07-10"},
		{`<time datetime="2024-07-15T10:00:00Z">Monday</time>`, "2024-07-15", `<time datetime="2025-01-02">x</time>`, "2025-01-02"},
		{`<p>15 July 2024, 2.30pm</p>`, "2024-07-15 14:30", `<p>1 May 2025, 9am</p>`, "2025-05-01T09:00:00"},
		{`<p>1,091 points</p>`, n("1091"), `<p>2,500 points</p>`, n("2500")},
		{`<p>1.234</p>`, n("1234"), `<p>5.678</p>`, n("5678")},
		{`<p>11,40 €</p>`, n("11.4"), `<p>Free</p>`, n("0")},
		{`<p>$<b>19</b><sup>99</sup></p>`, n("19.99"), `<p>$5</p>`, n("5")},
		{`<p>3 beds, 2 baths</p>`, n("2"), `<p>4 beds, 1 garage, 3 baths</p>`, n("3")},
		{`<p>In stock</p>`, true, `<p>Sold out</p>`, false},
		{`<p>£5</p>`, "GBP", `<p>6 €</p>`, "EUR"},
		{`<a href="../a b.pdf">x</a>`, "https://shop.test/a%20b.pdf", `<a href="c">x</a>`, address + "c"},
		{`<a href="https://shop.test/p/1">x</a>`, "/p/1", `<a href="c">x</a>`, address + "c"},
		{`<p onclick="go('/p/1')">x</p>`, "https://shop.test/p/1", `<p onclick="go('/p/2')">x</p>`, "https://shop.test/p/2"},
		{`<img data-src="/1.png">`, "/1.png", `<img data-src="/2.png">`, "https://shop.test/2.png"},
		{`<img alt="Red kettle">`, "Red kettle", `<img alt="Pan">`, "Pan"},
		{`<p>Ref: AB-12 (new)</p>`, "AB-12", `<p>Ref: 7/X (used)</p>`, "7/X"},
		{`<p>Red kettle - 2 litres</p>`, "Red kettle", `<p>Non-stick pan - large</p>`, "Non-stick pan"},
		{`<p>by Ann Lee</p>`, "Ann Lee", `<p>by Bo</p>`, "Bo"},
	} {
		t.Run(c.markup, func(t *testing.T) {
			doc, cell := learntest.Open(t, address, "<h1>Shop</h1>"+c.markup), draft.Cell{Value: c.want, Typed: true}
			spots := spot.NewIndex(doc).Find(cell)
			require.NotEmpty(t, spots)
			shapes := spot.Shapes([]spot.Case{{Doc: doc, Node: spots[0].Node, Want: cell}})
			require.NotEmpty(t, shapes)
			other := learntest.Open(t, address, c.other)
			item := other.Find(config.Field{Selector: "body > *"}, other.Whole())[0]
			assert.Equal(t, c.gives, other.Values(shapes[0], field.Match{Node: item.Node})[0], "%+v", shapes[0])
		})
	}
}

func TestPartOfAWordOrANumberIsNotAValue(t *testing.T) {
	index := spot.NewIndex(learntest.Open(t, address, `<p>Kettles</p><p>1091</p><p>5 July 2024</p><script>pan</script>`))
	for _, value := range []any{"kettle", n("109"), n("10910"), "2024-06-05", "pan", nil, ""} {
		assert.Empty(t, index.Find(draft.Cell{Value: value}), "%v", value)
	}
	assert.Equal(t, "Kettles", index.Nearest(draft.Cell{Value: "ketle"}))
}

func TestSameMindsTypesAndNotSpelling(t *testing.T) {
	assert.True(t, spot.Same(draft.Cell{Value: "11.4"}, n("11.40")))
	assert.False(t, spot.Same(draft.Cell{Value: "11.4", Typed: true}, n("11.4")))
	assert.False(t, spot.Same(draft.Cell{Value: n("7")}, "7"))
	assert.True(t, spot.Same(draft.Cell{Value: []any{"A", "b"}}, []any{"a", "", "B"}))
	assert.False(t, spot.Same(draft.Cell{Value: []any{"a"}}, []any{"a", "b"}))
	assert.True(t, spot.Same(draft.Cell{}, ""))
	assert.False(t, spot.Same(draft.Cell{Value: "/1"}, "https://shop.test/p/1"))
}
