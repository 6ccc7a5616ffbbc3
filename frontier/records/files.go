package records

import "encoding/json"

// documentTexts is SQL for the Texts of the record r of the job j. A record names the texts that it has, so
// its size is known when it is written, and it does not grow when a later job reads one of its files.
const documentTexts = `CASE WHEN strpos(r.documents::text, '"text_of"') > 0 THEN (
	SELECT json_object_agg(t.sha256, t.plain) FROM document_texts t WHERE t.tenant_id = j.tenant_id AND t.reason = '' AND t.sha256 = ANY(ARRAY(
		SELECT found[1] FROM regexp_matches(r.documents::text, '"text_of":"([0-9a-f]+)"', 'g') AS found))) END`

// File is one of a record's documents.
type File struct {
	ID          string `json:"id"`
	URL         string `json:"url"`
	Name        string `json:"name"`
	ContentType string `json:"content_type"`
	Size        int64  `json:"size_bytes"`
	SHA256      string `json:"sha256"`
	StorageURI  string `json:"storage_uri"`
	// Reason and Error say why it is not stored.
	Reason string `json:"reason"`
	Error  string `json:"error"`
	// TextOf is its key in the record's Texts.
	TextOf string `json:"text_of"`
	// Text is nil exactly if TextReason and TextError say why.
	Text       *string `json:"-"`
	TextReason string  `json:"text_reason"`
	TextError  string  `json:"text_error"`
}

// NotRead is why a file has no text if nothing has tried to read it.
const NotRead = "no job has read it; a crawl or a re-extraction does"

// Files returns a record's documents, each with its text or the reason why it has none.
func (r *Record) Files() (files []File) {
	_ = json.Unmarshal([]byte(r.Documents), &files) // the column holds only such lists
	for i := range files {
		f := &files[i]
		switch text, ok := r.Texts[f.TextOf]; {
		case ok:
			f.Text = &text
		case f.StorageURI == "":
			f.TextReason, f.TextError = "not_stored", "the file could not be stored"
		case f.TextReason == "":
			f.TextReason, f.TextError = "not_read", NotRead
		}
	}
	return files
}
