package ledger

import (
	"github.com/zeebo/xxh3"

	"github.com/trawl/trawl/shared/database"
)

// annex is a row of annexes: a record's insight, or its Markdown.
type annex struct {
	id   key
	body string
}

// annexRef names an annex, with a hash of its body. The zero value names none.
type annexRef struct {
	id   *key
	hash int64
}

func (l *lastRecord) insight() annexRef  { return annexRef{l.Insight, l.InsightHash} }
func (l *lastRecord) markdown() annexRef { return annexRef{l.Markdown, l.MarkdownHash} }

// attach gives a record its annexes, and notes them in now. It shares those of the page's last
// record or of its original, either of which may be nil, where they are the same.
func (c *change) attach(rec *record, markdown string, now, last, original *lastRecord) {
	var insights, markdowns [2]annexRef
	for i, known := range []*lastRecord{last, original} {
		if known != nil {
			insights[i], markdowns[i] = known.insight(), known.markdown()
		}
	}
	ref := c.annexOf(rec.item.Insight, insights[:]...)
	rec.insight, now.Insight, now.InsightHash = ref.id, ref.id, ref.hash

	ref = c.annexOf(markdown, markdowns[:]...)
	if rec.markdown = ref.id; ref.id == nil {
		ref = markdowns[0] // for the next job that asks for Markdown
	}
	now.Markdown, now.MarkdownHash = ref.id, ref.hash
}

// annexOf returns the annex that holds body: one of those known, or else a new one.
func (c *change) annexOf(body string, known ...annexRef) annexRef {
	if body == "" {
		return annexRef{}
	}
	hash := int64(xxh3.HashString(body))
	for _, ref := range known {
		if ref.id != nil && ref.hash == hash {
			return ref
		}
	}
	a := annex{newID(), database.Text(body)}
	c.harvest.annexes = append(c.harvest.annexes, a)
	return annexRef{&a.id, hash}
}

func (c *change) stageAnnexes() {
	if annexes := c.harvest.annexes; len(annexes) > 0 {
		c.statements.Queue(`INSERT INTO annexes (id, body) SELECT * FROM unnest($1::uuid[], $2::text[])`,
			column(annexes, func(a annex) key { return a.id }),
			column(annexes, func(a annex) string { return a.body }))
	}
}
