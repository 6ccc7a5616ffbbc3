package number

import "cmp"

// ShopPrice reads a price as a page shows it, such as "1.299,00 €". currency is a code or a sign, if
// one is known. The price is "" if text holds none. It has no other values to go by, unlike a Reader.
func ShopPrice(text, currency string) (price, code string) {
	found := FirstAmount(text)
	code = cmp.Or(CurrencyCode(currency), SoleCurrency(found.Sign))
	return found.Decimal(code), code
}
