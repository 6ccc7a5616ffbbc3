package rest

import (
	"cmp"
	"mime"
	"net/http"
	"strings"
)

// setDownload also keeps what was crawled from ever running as a page of this origin.
func setDownload(w http.ResponseWriter, contentType, name string) {
	setContentType(w, cmp.Or(contentType, "application/octet-stream"))
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	w.Header().Set("Content-Disposition", disposition(name))
}

// disposition gives a name that is not ASCII in two forms, since some clients, such as curl, read only the plain one.
func disposition(name string) string {
	attach := func(name string) string {
		return mime.FormatMediaType("attachment", map[string]string{"filename": name})
	}
	plain := strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '_'
		}
		return r
	}, name)
	if plain == name {
		return attach(name)
	}
	return attach(plain) + strings.TrimPrefix(attach(name), "attachment")
}

// extensions has those of the pages that are safe to open. A site must not choose one that would run.
var extensions = map[string]string{
	"text/html": ".html", "application/xhtml+xml": ".html", "application/json": ".json", "application/xml": ".xml", "text/xml": ".xml",
	"text/csv": ".csv", "text/plain": ".txt", "application/pdf": ".pdf",
}

func extensionOf(contentType string) string {
	mediaType, _, _ := mime.ParseMediaType(contentType) // one that is malformed gets none
	return extensions[mediaType]
}
