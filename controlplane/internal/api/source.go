package api

import (
	"cmp"
	"errors"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/controlplane/internal/source"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// readSource returns nil if the request has none.
func readSource(req *trawlv1.CreateJobRequest, local bool, faults *fault.List) *config.Source {
	given, table := req.GetSource(), req.GetSource().GetMysql()
	switch {
	case given == nil:
		return nil
	case len(req.SeedUrls) > 0 || len(req.Urls) > 0 || req.InputOpen:
		faults.Add("source", "is the job's whole list; leave out seed_urls, urls and input_open")
	case (given.Object == "") == (table == nil):
		faults.Add("source", "give either object or mysql")
	case given.Column != "" && table.GetColumn() != "" && given.Column != table.GetColumn():
		faults.Add("source.column", "differs from source.mysql.column; leave one of them out")
	}
	return &config.Source{
		Object: given.Object, Connection: table.GetConnection(), Table: table.GetTable(), Partition: table.GetPartition(),
		Column: cmp.Or(given.Column, table.GetColumn()), Named: local,
	}
}

// blameSource explains an error that is about a job's source, and leaves any other as it is.
func blameSource(err error) error {
	if wrong, ok := errors.AsType[*launch.SourceError](err); ok {
		return invalid("INVALID_SOURCE", wrong.Faults)
	} else if outage, ok := errors.AsType[*source.OutageError](err); ok {
		return &Error{Kind: connect.CodeUnavailable, Code: "SOURCE_UNAVAILABLE", Message: outage.Error() + "; no job was made, so try again"}
	}
	return err
}
