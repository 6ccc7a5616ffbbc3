package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/version"
)

// DocumentText is what a file says, or why that is not known.
type DocumentText struct {
	Title, Plain, Markdown string
	// Size is that of Plain, also where that is left out.
	Size           int
	Reason, Detail string
	// Passing is set if the reason may not hold the next time.
	Passing bool
}

// DocumentText returns what the tenant has read of a content, or nil if the job is to read it. A failure
// stands for the job that met it, and for others only if it is lasting and of this release. Unless
// whole is set, Plain and Markdown are left out. The job's document must have been saved, which keeps the text.
func (l Work) DocumentText(ctx context.Context, plan *Plan, sha256 string, whole bool) (*DocumentText, error) {
	found, err := pg.Collect(ctx, l.db, pgx.RowToAddrOfStructByPos[DocumentText], `
		SELECT title, CASE WHEN $3 THEN plain ELSE '' END, CASE WHEN $3 THEN markdown ELSE '' END, octet_length(plain), reason, detail, passing
		FROM document_texts WHERE sha256 = $1 AND tenant_id = $2 AND (reason = '' OR job = $4 OR NOT passing AND reader = $5)
		FOR KEY SHARE`, sha256, plan.TenantID, whole, plan.Num, version.Number)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// SaveDocumentText keeps what a job has read of one of its documents, unless that has been deleted
// meanwhile. A failure replaces no text, and a text replaces one only if masked says that it hides more.
func (l Work) SaveDocumentText(ctx context.Context, plan *Plan, d *Document, t *DocumentText, masked bool) error {
	_, err := l.db.Exec(ctx, `
		INSERT INTO document_texts (sha256, tenant_id, job, reader, title, plain, markdown, reason, detail, passing)
		SELECT sha256, $2, job, $3, $4, $5, $6, $7, $8, $9 FROM documents WHERE id = $1 FOR KEY SHARE
		ON CONFLICT (sha256, tenant_id) DO UPDATE SET (read_at, job, reader, title, plain, markdown, reason, detail, passing) =
			(now(), excluded.job, excluded.reader, excluded.title, excluded.plain, excluded.markdown, excluded.reason, excluded.detail, excluded.passing)
		WHERE document_texts.reason <> '' OR $10`,
		d.ID, plan.TenantID, version.Number, database.Text(t.Title), database.Text(t.Plain), database.Text(t.Markdown),
		t.Reason, pg.Clip(t.Detail), t.Passing, masked)
	return err
}
