package weburl

import (
	"regexp"
	"strings"
)

// isNoise reports whether a query parameter says who is visiting and not which page. Merging two
// pages loses one silently, so a name that any site might use for content does not belong here.
func isNoise(param string) bool {
	name, value, _ := strings.Cut(param, "=")
	lower := make([]byte, 0, 32) // longer than every name below
	for i := range min(len(name), cap(lower)) {
		c := name[i]
		if isLetter(c) {
			c |= 0x20
		}
		lower = append(lower, c)
	}
	switch string(lower) {
	case "gclid", "gclsrc", "gbraid", "wbraid", "dclid", "gad_source", "gad_campaignid", "srsltid", "_ga", "_gl",
		"fbclid", "igshid", "msclkid", "yclid", "twclid", "ttclid", "li_fat_id", "mc_cid", "mc_eid", "mkt_tok",
		"_hsenc", "_hsmi", "__hstc", "__hssc", "__hsfp", "pk_campaign", "mtm_campaign",
		"jsessionid", "phpsessid", "cfid", "cftoken", "oscsid", "zenid":
		return true
	case "_changelist_filters": // the way back to the list in Django's admin, which differs with the page that a row is on
		return true
	case "sid", "sessid", "sessionid", "session_id":
		// These also name stories and conference sessions, so the value must look like a token.
		return len(value) == 32 && strings.Trim(value, "0123456789abcdefABCDEF") == ""
	}
	return param == "" || strings.HasPrefix(string(lower), "utm_") || strings.HasPrefix(string(lower), "aspsessionid")
}

// Servlet containers append the session to a segment; ASP.NET gives it a segment of its own.
var pathSession = regexp.MustCompile(`(?i:;(?:jsessionid|phpsessid)=[^/;]*)|/\(S\([a-z0-9]{24}\)\)`)

func withoutPathSession(path string) string {
	if !strings.Contains(path, ";") && !strings.Contains(path, "/(S(") || !pathSession.MatchString(path) {
		return path
	}
	if path = pathSession.ReplaceAllString(path, ""); path == "" {
		return "/"
	}
	return path
}
