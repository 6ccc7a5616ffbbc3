package config

import "time"

// The values of Job.Bulk.
const (
	BulkBatch  = "batch"
	BulkUpload = "upload"
	BulkBucket = "bucket"
	BulkMySQL  = "mysql"
)

// Resumable reports whether the server can read the job's list again, so that a silence in it is no break.
func (j *Job) Resumable() bool {
	return j.Bulk == BulkBucket || j.Bulk == BulkMySQL || j.Following
}

// BulkReuse reports whether the job is a bulk list that reuses pages, and if so, those fetched since when.
func (j *Job) BulkReuse(now time.Time) (since time.Time, ok bool) {
	year, month, _ := now.UTC().Date()
	return time.Date(year, month, 1, 0, 0, 0, 0, time.UTC), j.Bulk != "" && !j.Force && j.Mode == ""
}
