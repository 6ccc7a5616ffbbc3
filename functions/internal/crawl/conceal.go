package crawl

import (
	"slices"

	"github.com/trawl/trawl/functions/internal/html/charset"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
)

// utf8Mark outranks any charset that a header or a page states.
const utf8Mark = "\xEF\xBB\xBF"

// concealedBody returns the body to archive, and the names of the secrets that were taken out of it.
// It is recoded if its own charset, such as UTF-16, keeps one from being found.
func (t *pageTask) concealedBody(reply *polite.Reply) (body []byte, names []string) {
	if body, names = t.program.ConcealBody(reply.Body); !t.program.HasSecrets() {
		return body, names
	}
	text, enc := charset.Decode(body, t.contentType(reply))
	if enc == nil {
		return body, names
	}
	if _, missed := t.program.MaskBody(text); !missed {
		return body, names
	}
	text, _ = charset.Decode(reply.Body, t.contentType(reply))
	body, names = t.program.ConcealBody(text)
	return slices.Concat([]byte(utf8Mark), body), names
}
