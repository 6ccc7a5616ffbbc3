package product

import "cmp"

// ReadPrice reads a price as a page shows it, such as "1.299,00 €". currency is a code or a sign, if
// one is known. The price is "" if text holds none.
func ReadPrice(text, currency string) (price, code string) {
	found := firstAmount(text)
	code = cmp.Or(isoCode(currency), soleCurrency(found.sign))
	return found.decimal(code), code
}
