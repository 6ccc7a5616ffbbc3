package product

import (
	"strings"

	"github.com/trawl/trawl/shared/number"
)

// currencyOfRegion settles a shared sign by the region that a page declares, as in "zh-CN". A code
// begins with its region. Templates say "en-US" wherever the shop is, so it gives none if the page
// names another of the sign's currencies, or the host is under the domain of another's region.
func (v *view) currencyOfRegion(sign string) (found string) {
	cut := strings.LastIndexAny(v.facts.Lang, "-_")
	if cut < 0 {
		return ""
	}
	host := v.address.Hostname()
	region, domain := v.facts.Lang[cut+1:], host[strings.LastIndexByte(host, '.')+1:]
	for code := range strings.FieldsSeq(number.Currencies(sign)) {
		if strings.EqualFold(code[:2], region) {
			found = code
		} else if strings.EqualFold(code[:2], domain) || namesCurrency(v.tree.Text, code, sign) {
			return ""
		}
	}
	return found
}

// currencyOf returns the code for a sign. A shared sign has one only if the page names just one of its currencies.
func currencyOf(sign, page string) (found string) {
	codes := number.Currencies(sign)
	if len(codes) <= 3 {
		return codes
	}
	for code := range strings.FieldsSeq(codes) {
		if namesCurrency(page, code, sign) {
			if found != "" {
				return ""
			}
			found = code
		}
	}
	return found
}

// namesCurrency reports whether a code is first met alone, or by a sign or a word for prices: CAD is also software.
func namesCurrency(page, code, sign string) bool {
	const reach = 40
	at := indexWord(page, code)
	if at < 0 {
		return false
	}
	before := page[max(0, at-reach):at]
	after, _, _ := strings.Cut(page[at+len(code):min(len(page), at+reach)], "\n")
	rest := before[strings.LastIndexByte(before, '\n')+1:] + after
	return len(rest) <= 3 || strings.Contains(rest, sign) || hasAnyWord(folded(rest), currencyWords)
}
