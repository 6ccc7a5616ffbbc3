// Package signout knows the links that end a session, by their URL or their label. Following one
// would cost a spider every page after it, and a user the session that they lent it.
package signout

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trawl/trawl/shared/weburl"
)

// maxLabel is the most bytes in a label, a user's name included. A longer one is a headline.
const maxLabel = 60

// words are in lower case, with only their letters.
var words = setOf(`logout logoff signout signoff logmeout signmeout
	abmelden ausloggen déconnexion deconnexion déconnecter deconnecter sedéconnecter sedeconnecter medéconnecter
	cerrarsesión cerrarsesion cerrarlasesión desconectar desconectarse terminarsessão terminarsessao encerrarsessão
	disconnetti disconnettiti uitloggen afmelden loggaut loggut logud kirjauduulos wyloguj wylogujsię wylogujsie
	odhlásit odhlásitse odhlasit kijelentkezés kijelentkezes deconectare çıkışyap cikisyap oturumukapat αποσύνδεση
	ログアウト サインアウト 退出登录 登出 로그아웃 đăngxuất dangxuat تسجيلالخروج התנתק ออกจากระบบ`)

// exits also mean just "leave", so they count as a label or a whole segment, and never with other words.
var exits = setOf(`salir sair esci keluar çıkış выйти выход вийти 退出 注销`)

// framed matches the names that frameworks give the action, once only their letters are left.
var framed = regexp.MustCompile(`^(?:wp|do|user|users|account|member|customer|admin|auth|sso|saml|session|app|perform|specialuser|jspringsecurity)` +
	`(?:logout|logoff|signout)$|^(?:logout|logoff|signout)(?:user|all|action|servlet|handler|now)$|^(?:end|destroy|kill)session$`)

// readingFolders hold pages that are about things, and do not do them.
var readingFolders = setOf(`blog blogs news article articles post posts doc docs documentation manual reference guide guides
	tutorial tutorials help kb faq wiki tag tags topic topics category glossary questions`)

// actionParams name what a front controller is to do, as in "index.php?action=logout".
var actionParams = setOf(`action act a do op cmd mode task view page p route r controller module event method fuseaction`)

// withUser matches a label that goes on to say who or where: "Log out (ada)", "Log out ada", "Sign out of Acme".
var withUser = regexp.MustCompile(`(?i)^(?:log|sign) (?:out|off),? (?:of )?\S+$`)

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// IsURL reports whether u is named as the URLs that sign out are.
func IsURL(u weburl.URL) bool {
	route, _, _ := strings.Cut(u.Route(), "?")
	for segment := range strings.SplitSeq(u.Path()+"/"+route, "/") {
		if readingFolders[segment] {
			break
		} else if namesIt(segment) {
			return true
		}
	}
	if _, page, ok := strings.Cut(u.Path(), ":"); ok && letters(page) == "userlogout" { // MediaWiki's, which is under /wiki/
		return true
	}
	for pair := range strings.SplitSeq(u.Query(), "&") {
		name, value, _ := strings.Cut(pair, "=")
		name = letters(name)
		value, _ = url.QueryUnescape(value)
		last := value[strings.LastIndexAny(value, "/.:")+1:]
		if words[name] && value != "0" && value != "false" || actionParams[name] && namesIt(last) || name == "title" && letters(last) == "userlogout" {
			return true
		}
	}
	return strings.HasSuffix(u.Path(), "/session/destroy") || strings.HasSuffix(u.Path(), "/sessions/destroy")
}

// namesIt reports whether a path segment, less its extension and parameters, is the action's name.
func namesIt(segment string) bool {
	if end := strings.IndexAny(segment, ".;"); end >= 0 {
		segment = segment[:end]
	}
	if decoded, err := url.PathUnescape(segment); err == nil {
		segment = decoded
	}
	// "logout-2" and "12-sign-out" are the slugs of pages.
	name := letters(segment)
	return (words[name] || exits[name] || framed.MatchString(name)) && !strings.ContainsAny(segment, "0123456789")
}

// IsLabel reports whether a link with this text says that it signs out.
func IsLabel(text string) bool {
	if len(text) > maxLabel || !mayBeLabel(text) {
		return false
	}
	if bracket := strings.IndexAny(text, "(["); bracket > 0 {
		text = text[:bracket]
	}
	var buffer [2 * maxLabel]byte
	name := appendLetters(buffer[:0], text)
	return words[string(name)] || exits[string(name)] || len(name) > 6 && (name[3] == 'o' || name[4] == 'o') && withUser.MatchString(text)
}

// openings has a bit for the first three letters of each label, if those are ASCII.
var openings = func() (table [26][26]uint32) {
	for _, set := range []map[string]bool{words, exits} {
		for word := range set {
			if a, b, c := word[0]-'a', word[1]-'a', word[2]-'a'; max(a, b, c) < 26 {
				table[a][b] |= 1 << c
			}
		}
	}
	return table
}()

// mayBeLabel rules out nearly every link of a page by its first three letters.
func mayBeLabel(text string) bool {
	first := make([]byte, 0, 3)
	for _, c := range []byte(text) {
		if c >= utf8.RuneSelf {
			return true
		} else if letter := c | 0x20 - 'a'; letter < 26 {
			if first = append(first, letter); len(first) == cap(first) {
				return openings[first[0]][first[1]]>>first[2]&1 != 0
			}
		}
	}
	return false
}

// HeedsLabel reports whether a link to u is to be believed if its label says that it signs out. It
// is not if it leads home, where a script does the work, or to a page of a manual or a blog. A job
// that is signed in takes no chance with one of those that is also named so.
func HeedsLabel(u weburl.URL, signedIn bool) bool {
	segments := strings.Split(strings.Trim(u.Path(), "/"), "/")
	if slices.ContainsFunc(segments, func(segment string) bool { return readingFolders[segment] }) {
		return signedIn && (u.Query() != "" || namesIt(segments[len(segments)-1]))
	}
	return u.Target() != "/" || u.Route() != ""
}

func letters(text string) string { return string(appendLetters(nil, text)) }

func appendLetters(to []byte, text string) []byte {
	for _, r := range text {
		if unicode.IsLetter(r) {
			to = utf8.AppendRune(to, unicode.ToLower(r))
		}
	}
	return to
}
