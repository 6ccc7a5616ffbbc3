package records

import (
	"github.com/zeebo/xxh3"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/database"
)

// sharedText is a row of the table annexes: a record's insight or its Markdown, which records may share.
type sharedText struct {
	id   Key
	body string
}

// textRef names a shared text, with a hash of its body. The zero value names none.
type textRef struct {
	id   *Key
	hash int64
}

// attach gives a record its insight and Markdown, and notes them in now. It shares those of the page's last
// record or of its original, either of which may be nil, where they are the same.
func (w *Writer) attach(rec *record, markdown string, now, last, original *lastRecord) {
	var insights, markdowns [2]textRef
	for i, known := range []*lastRecord{last, original} {
		if known != nil {
			insights[i], markdowns[i] = textRef{known.Insight, known.InsightHash}, textRef{known.Markdown, known.MarkdownHash}
		}
	}
	ref := w.share(rec.item.Insight, insights[:]...)
	rec.insight, now.Insight, now.InsightHash = ref.id, ref.id, ref.hash

	ref = w.share(markdown, markdowns[:]...)
	if rec.markdown = ref.id; ref.id == nil {
		ref = markdowns[0] // for the next job that asks for Markdown
	}
	now.Markdown, now.MarkdownHash = ref.id, ref.hash
}

// share returns the shared text that holds body: one of those known, or else a new one.
func (w *Writer) share(body string, known ...textRef) textRef {
	if body == "" {
		return textRef{}
	}
	hash := int64(xxh3.HashString(body))
	for _, ref := range known {
		if ref.id != nil && ref.hash == hash {
			return ref
		}
	}
	a := sharedText{pg.NewID(), database.Text(body)}
	w.sharedTexts = append(w.sharedTexts, a)
	return textRef{&a.id, hash}
}

var insertSharedTexts = pg.NewInsert("annexes", nil,
	pg.Col("id", "uuid", func(t sharedText) Key { return t.id }),
	pg.Col("body", "text", func(t sharedText) string { return t.body }),
)
