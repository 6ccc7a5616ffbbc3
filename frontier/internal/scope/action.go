package scope

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// A verb alone proves nothing, since a page may be about it. Each rule also wants what the verb acts
// on: an id, a cart, or a parameter that tells a script what to do. Words are in lower case, without - and _.
var (
	// changes act on the id beside them in a path.
	changes = setOf(`edit delete del destroy remove trash unpublish upvote downvote unsubscribe unwatch unfollow`)
	// commands act as the value of a commandParam. The vague ones could name a page, unless they have an object.
	commandParams = setOf(`action act a do op cmd mode task route controller`)
	commands      = setOf(`edit delete destroy remove trash purge revert rollback unwatch unsubscribe upvote downvote markread
		login signin register lostpassword sendpassword resendpwd addtocart addtobasket addproduct buynow`)
	vagueCommands = setOf(`add del reply vote watch subscribe history revisions diff`)
	// switches act as the name of a parameter, and the id switches if its value is a number.
	switches   = setOf(`addtocart addtobasket addtobag addtowishlist addtocompare removeitem removefromcart removefromwishlist emptycart replytocom veaction wpnonce`)
	idSwitches = setOf(`delete del remove edit oldid`)

	carts     = setOf(`cart basket bag wishlist compare productcompare warenkorb panier carrito`)
	cartVerbs = setOf(`add remove delete update change clear empty`)

	signIns        = setOf(`login signin signup register`)
	accountFolders = setOf(`user users account accounts myaccount customer member members auth admin session`)
	returnParams   = setOf(`next return returnto returnurl redirect redirectto backurl destination continue`)
	// tools are the names of scripts and wiki pages that only ever show a form.
	tools = setOf(`wplogin.php posting.php special:userlogin special:createaccount`)

	viewParams = setOf(`lang language page paged amp share print`)

	manuals = setOf(`doc docs documentation manual reference guide guides tutorial tutorials help kb faq wiki api tag`)
)

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// CheckAction refuses a link that does something, or opens a form or a page's history, unless an
// include glob that matches it has the word that says so. It is no part of Check, since a redirect
// to a sign-in page must be followed to be understood.
func (s *Scope) CheckAction(u weburl.URL) *Refusal {
	if s.spider.FollowTraps {
		return nil
	}
	segments := strings.FieldsFunc(plain(u.Path()), func(r rune) bool { return r == '/' })
	word := actionInQuery(u, segments)
	if word == "" {
		word = actionInPath(segments, queryHasObject(u))
	}
	if word == "" {
		return nil
	}
	for i, pattern := range s.spider.Include {
		if strings.Contains(plain(pattern), word) && firstMatch(s.include[i:i+1], u) == 0 {
			return nil
		}
	}
	return &Refusal{outcome.Action, fmt.Sprintf("its URL says that it acts (%s), and leads to no page of its own", word)}
}

var separators = strings.NewReplacer("-", "", "_", "")

func plain(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	return separators.Replace(strings.ToLower(text))
}

func isID(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func isYear(s string) bool { return len(s) == 4 && isID(s) && (s[:2] == "19" || s[:2] == "20") }

// actionInQuery returns the word by which a query acts, or "".
func actionInQuery(u weburl.URL, segments []string) string {
	params := strings.FieldsFunc(u.Query(), func(r rune) bool { return r == '&' || r == ';' })
	page := ""
	if len(segments) > 0 {
		page, _, _ = strings.Cut(segments[len(segments)-1], ".")
	}
	hasObject := len(segments) > 1 && page != "index" || slices.ContainsFunc(params, func(param string) bool {
		name, _, _ := strings.Cut(plain(param), "=")
		return !commandParams[name] && name != "lang" && name != "language"
	})
	titled := strings.HasPrefix(u.Query(), "title=")
	for _, param := range params {
		name, value, _ := strings.Cut(plain(param), "=")
		verb := value[strings.LastIndexAny(value, "/.")+1:]
		switch {
		case switches[name], idSwitches[name] && isID(value) && value != "0":
			return name
		case commandParams[name] && (name != "a" || len(params) > 1) && (commands[verb] || vagueCommands[verb] && hasObject):
			return verb
		case name == "title" && tools[value], titled && name == "action" && (value == "info" || value == "raw"):
			return value
		case returnParams[name] && signIns[page]:
			return page
		}
	}
	return ""
}

// queryHasObject reports whether u has a parameter that is not for tracking, nor only chooses how a page is shown.
func queryHasObject(u weburl.URL) bool {
	_, query, _ := strings.Cut(u.Canonical(), "?")
	return slices.ContainsFunc(strings.Split(query, "&"), func(param string) bool {
		name, _, _ := strings.Cut(plain(param), "=")
		return name != "" && !viewParams[name]
	})
}

// actionInPath returns the word by which a path acts, or "".
func actionInPath(segments []string, queried bool) string {
	for i, segment := range segments {
		if tools[segment] {
			return segment
		}
		if manuals[segment] && (i+1 == len(segments) || !tools[segments[i+1]]) {
			return ""
		}
		word, before, rest := strings.TrimSuffix(segment, ".php"), "", segments[i+1:]
		if i > 0 {
			before = segments[i-1]
		}
		// A number that comes first is a version, and one in a date is no id.
		dated := slices.ContainsFunc(segments[max(i-3, 0):i], isYear)
		afterID := i > 1 && isID(before) && len(rest) == 0 && !dated
		beforeID := len(rest) == 1 && isID(rest[0]) && !isYear(rest[0]) && !dated
		hasObject := afterID || !dated && (queried || slices.ContainsFunc(rest, isID) && !slices.Contains(rest, "page"))
		switch {
		case changes[word] && (afterID || beforeID),
			word == "history" && afterID && segments[0] == "admin",
			cartVerbs[word] && carts[before] && (hasObject || i == 1 && len(rest) == 0 && (word == "clear" || word == "empty")),
			switches[word] && hasObject,
			signIns[word] && len(rest) == 0 && (accountFolders[before] || i == 0 && word != "register"):
			return word
		}
	}
	return ""
}
