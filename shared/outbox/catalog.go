package outbox

import "github.com/jackc/pgx/v5"

// CatalogChannel is notified when the catalog may have work to do.
const CatalogChannel = "trawl_catalog"

// OpenDiscovery adds the statement that has the catalog read a new job's records.
func OpenDiscovery(batch *pgx.Batch, job int32) {
	batch.Queue(`INSERT INTO discoveries (job) VALUES ($1)`, job)
}

// WakeCatalog adds the statement that notifies CatalogChannel.
func WakeCatalog(batch *pgx.Batch) { batch.Queue(`SELECT pg_notify($1, '')`, CatalogChannel) }
