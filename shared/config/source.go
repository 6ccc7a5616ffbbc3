package config

import "strings"

// Source is a list that the control plane reads by itself: an object of the archive, or a table.
// It holds no secret.
type Source struct {
	// Object is a URI, and Version tells what it held when the job was made from any later content.
	Object  string `json:"object,omitempty"`
	Version string `json:"version,omitempty"`
	// Connection is the operator's name for a MySQL database.
	Connection string `json:"connection,omitempty"`
	Table      string `json:"table,omitempty"`
	Partition  string `json:"partition,omitempty"`
	Column     string `json:"column,omitempty"`
	// Named says that a local user named the list, so that its hosts pass the address guard.
	Named bool `json:"named,omitempty"`
}

// URI is the source as `trawl crawl --urls` takes it.
func (s *Source) URI() string {
	if s.Object != "" {
		return s.Object
	}
	return strings.TrimSuffix("mysql://"+s.Connection+"/"+s.Table+"/"+s.Partition, "/")
}

func (s *Source) bulk() string {
	if s.Object != "" {
		return BulkBucket
	}
	return BulkMySQL
}
