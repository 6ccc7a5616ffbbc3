package classify

import (
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

// What sites call the folders that hold each kind of page.
var (
	blogFolders     = []string{"blog", "blogs", "weblog", "post", "posts"}
	newsFolders     = []string{"news", "newsroom", "press", "story", "politics", "world", "sport", "sports", "nachrichten", "politik", "berita", "nasional", "actualite", "actualites", "noticias", "noticia", "notizie", "nieuws", "novosti"}
	productFolders  = []string{"product", "products", "p", "dp", "pd", "ip", "item", "itm", "goods", "produkt", "produkte", "produk", "produit", "produits", "producto", "productos", "produto", "prodotto", "tovar"} //nolint:misspell // Spanish
	categoryFolders = []string{"category", "categories", "collection", "collections", "c", "tag", "tags", "search", "browse", "kategorie", "kategori", "categorie", "categoria"}
	forumFolders    = []string{"forum", "forums", "t", "thread", "threads", "topic", "questions", "discussion", "discussions", "comments"}
	serviceFolders  = []string{"service", "services", "solutions", "programs", "courses", "pricing", "about", "locations"}
	guideFolders    = []string{"article", "articles", "artikel", "guide", "guides", "insights", "resources", "magazine", "learn", "advice", "reviews"}
	docFolders      = []string{"doc", "docs", "documentation", "manual", "reference", "api", "library", "wiki", "latest", "stable"}
)

// hasWord reports whether one of the words of text is in the list, in any case. A path's folder that
// is a long slug is passed over: it names the page and not its kind.
func hasWord(text string, list []string) bool {
	for part := range strings.SplitSeq(text[:min(len(text), maxWords)], "/") {
		if strings.Count(part, "-") > 2 {
			continue
		}
		for word := range strings.FieldsFuncSeq(part, func(c rune) bool { return c < '0' || c == '_' }) {
			for _, listed := range list {
				if len(word) == len(listed) && (len(word) > 2 || word == part) && strings.EqualFold(word, listed) {
					return true
				}
			}
		}
	}
	return false
}

// hasYear reports whether one of a path's folders is a year.
func hasYear(path string) bool {
	for part := range strings.SplitSeq(path, "/") {
		if len(part) == 4 && digitRun(part) == 4 && "1995" <= part && part < "2100" {
			return true
		}
	}
	return false
}

// digitRun returns the length of the longest run of digits that is not part of a percent escape.
func digitRun(text string) (longest int) {
	for i, run := 0, 0; i < len(text); i++ {
		switch {
		case text[i] == '%':
			i, run = i+2, 0
		case isDigit(text[i]):
			run++
			longest = max(longest, run)
		default:
			run = 0
		}
	}
	return longest
}

func isDigit(c byte) bool { return c-'0' < 10 }

// folders returns a URL's path without its last part.
func folders(u weburl.URL) string {
	path := strings.TrimSuffix(u.Path(), "/")
	return path[:strings.LastIndexByte(path, '/')+1]
}

func (s *sheet) readPath(path string) {
	path = strings.Trim(path, "/")
	cut := strings.LastIndexByte(path, '/') + 1
	parents, last := path[:cut], path[cut:]
	s.words(Path, parents)
	slug := strings.Count(last, "-") + strings.Count(last, "_")
	s.flag(Path, "is root", path == "")
	s.flag(Path, "one level", path != "" && cut == 0)
	s.flag(Path, "is deep", strings.Count(parents, "/") >= 3)
	s.flag(Path, "short slug", slug < 2)
	s.flag(Path, "long slug", slug >= 4)
	s.flag(Path, "has year", hasYear(path))
	s.flag(Path, "has number", digitRun(last) >= 4)
	s.flag(Path, "in blog", hasWord(parents, blogFolders))
	s.flag(Path, "in news", hasWord(parents, newsFolders))
	s.flag(Path, "is section", slug < 2 && (hasWord(last, blogFolders) || hasWord(last, newsFolders)))
	isProduct := hasWord(parents, productFolders)
	s.flag(Path, "in products", isProduct)
	s.flag(Path, "in category", !isProduct && hasWord(parents, categoryFolders))
	s.flag(Path, "in forum", hasWord(parents, forumFolders))
	s.flag(Path, "in services", hasWord(parents, serviceFolders) || strings.Contains(last, "service"))
	s.flag(Path, "in guides", hasWord(parents, guideFolders))
	s.flag(Path, "in docs", hasWord(parents, docFolders))
}
