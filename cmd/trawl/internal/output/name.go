package output

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/trawl/trawl/shared/weburl"
)

const (
	markdownExtension = ".md"
	indexName         = "index"
	// maxName and maxFolders, in bytes, leave room for the user's own folder in Windows' 260.
	maxName    = 60
	maxFolders = 120
)

// nameOf returns where a URL's file goes, with slashes and no extension. It depends on the URL
// alone, and no two URLs share a name even where case is ignored: a part that cannot be used as it
// is gets "~" and a hash, and no other part has a "~".
func nameOf(u weburl.URL) string {
	folders, rest := hostFolder(u), u.Path()[1:]
	for {
		segment, after, more := strings.Cut(rest, "/")
		if !more || len(folders)+1+len(safe(segment)) > maxFolders {
			break
		}
		folders, rest = folders+"/"+safe(segment), after
	}
	switch tail := u.String()[len(u.Origin())+len(u.Path()):]; {
	case rest+tail == "":
		return folders + "/" + indexName
	case rest == "":
		return folders + "/" + hashed(indexName+tail, tail)
	case rest+tail == indexName:
		return folders + "/" + hashed(indexName, indexName)
	default:
		return folders + "/" + safe(rest+tail)
	}
}

// hostFolder gives "example.com" for https, and otherwise the likes of "example.com+http+8080".
func hostFolder(u weburl.URL) string {
	name := safe(u.Hostname())
	if u.Scheme() != "https" {
		name += "+" + u.Scheme()
	}
	if port := u.NetURL().Port(); port != "" {
		name += "+" + port
	}
	return name
}

// device matches the names that Windows reserves, with any extension.
var device = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`) })

// safe returns part if every system can use it as the name of a folder or a file, and else a stand-in.
func safe(part string) string {
	plain := part != "" && len(part) <= maxName && strings.Trim(part, "abcdefghijklmnopqrstuvwxyz0123456789._-") == "" &&
		part == strings.Trim(part, ".") && part[0] != '-' && !strings.HasSuffix(part, markdownExtension) && !device().MatchString(part)
	if plain {
		return part
	}
	return hashed(part, part)
}

// hashed returns what is readable of label, with a hash of identity.
func hashed(label, identity string) string {
	decoded, _ := url.PathUnescape(label) // a stray "%" leaves the label as it is
	words := strings.FieldsFunc(cmp.Or(decoded, label), func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !unicode.IsMark(c) && c != '.' && c != '_'
	})
	slug := strings.TrimLeft(strings.Join(words, "-"), ".-")
	slug = strings.ToValidUTF8(slug[:min(len(slug), maxName)], "")
	if slug == "" || device().MatchString(slug) {
		slug = "_" + slug
	}
	hash := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%s~%x", slug, hash[:6])
}
