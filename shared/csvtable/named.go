package csvtable

import (
	"mime"
	"net/http"
	"path"
	"strings"
)

// Named reports whether a response is CSV or TSV by its type, or by the name of its file.
func Named(urlPath string, header http.Header) bool {
	mediaType, _, _ := strings.Cut(strings.ToLower(header.Get("Content-Type")), ";")
	_, params, _ := mime.ParseMediaType(header.Get("Content-Disposition")) // one that is malformed names no file
	if name := params["filename"]; name != "" {
		urlPath = name
	}
	extension := strings.ToLower(path.Ext(urlPath))
	switch _, subtype, _ := strings.Cut(strings.TrimSpace(mediaType), "/"); strings.TrimPrefix(subtype, "x-") {
	case "csv", "tsv", "comma-separated-values", "tab-separated-values":
		return true
	case "vnd.ms-excel": // as Windows calls CSV
		return !strings.HasPrefix(extension, ".xls")
	}
	return extension == ".csv" || extension == ".tsv"
}
