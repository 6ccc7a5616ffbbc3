package product_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestANameInNoHeadlineIsFoundByThePriceAfterIt(t *testing.T) {
	const (
		title = `<meta property=og:title content="Lumo desk lamp in brass">`
		offer = `<div>Brass lamp, Lumo</div><div>From $15.00</div>`
	)
	for name, page := range map[string]string{
		"a menu has the title's words":  `<nav><a href=/lamps>Desk lamp</a></nav>` + longText + offer,
		"a like product has them":       offer + longText + `<a href=/p/2><h3>Lumo desk lamp</h3><p>$99.00</p></a>`,
		"the description has them":      offer + longText + `<h2>Desk lamp in brass</h2><p>A spare shade</p>`,
		"the only headline is the logo": `<h1><a href=/>Lights and more</a></h1>` + longText + offer,
	} {
		p := read(title + page)
		assert.Equal(t, "Brass lamp, Lumo: 15.00", p.Name+": "+p.Price, name)
	}
}

func TestANameWithNoPriceDoesNotTakeThatOfALikeProduct(t *testing.T) {
	for _, name := range []string{headline, `<h1><a href=/p/lamp>Desk lamp</a></h1>`, `<h2>Desk lamp</h2>`} {
		page := `<meta property=og:title content="Desk lamp">` + name + `<p>Sold out</p>` + longText + `<div>Small desk lamp</div><div>$9.00</div>`
		assert.Empty(t, read(page).Price, name)
	}
}

func TestADescriptionsBillionsAreNoPriceUnlessCalledOne(t *testing.T) {
	for description, want := range map[string]string{
		"From the leader of a €3 billion trade": "",
		"Harga Rp 1,5 miliar":                   "1500000000",
		"Lampu meja Rp 150rb":                   "150000",
	} {
		assert.Equal(t, want, read(`<meta name=description content="`+description+`">`+headline).Price, description)
	}
}
