package naming_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/controlplane/internal/learn/naming"
)

func TestNamesAreSnakeCase(t *testing.T) {
	for words, want := range map[string]string{
		"Closing date:": "closing_date", "unitPrice": "unit_price", "HTMLBody": "html_body", "imageURLs": "image_urls",
		"Case #": "case_number", "Judge(s)": "judges", "Price (excl. tax)": "price_excl_tax", "Année": "annee",
		"Новый район": "новый_район", "価格": "価格", "कीमत": "कीमत", " – ": "", "a b c d e f g": "a_b_c_d_e",
	} {
		assert.Equal(t, want, naming.Name(words), words)
	}
}

func TestNoNameIsGivenTwice(t *testing.T) {
	taken := naming.Taken{}
	got := []string{taken.Claim("", "price"), taken.Claim("price", "cost"), taken.Claim("price", "cost"), taken.Claim(), taken.Claim("")}
	assert.Equal(t, []string{"price", "cost", "price_2", "text", "text_2"}, got)
}
