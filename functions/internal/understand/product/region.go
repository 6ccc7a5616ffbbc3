package product

import "strings"

// currencyOfRegion settles a shared sign by the region that a page declares, as in "zh-CN". A code
// begins with its region. Templates say "en-US" wherever the shop is, so it gives none if the page
// names another of the sign's currencies, or the host is under the domain of another's region.
func (r *reader) currencyOfRegion() (found string) {
	cut := strings.LastIndexAny(r.facts.Lang, "-_")
	if cut < 0 {
		return ""
	}
	host := r.address.Hostname()
	region, domain := r.facts.Lang[cut+1:], host[strings.LastIndexByte(host, '.')+1:]
	for code := range strings.FieldsSeq(meanings(r.sign)) {
		if strings.EqualFold(code[:2], region) {
			found = code
		} else if strings.EqualFold(code[:2], domain) || namesCurrency(r.tree.Text, code, r.sign) {
			return ""
		}
	}
	return found
}
