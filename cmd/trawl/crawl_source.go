package main

import (
	"context"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// isSource reports whether --urls names a list that the control plane reads, and not a file.
func isSource(list string) bool {
	scheme, _, found := strings.Cut(list, "://")
	return found && (scheme == "gs" || scheme == "archive" || scheme == "mysql")
}

func (c *crawlCommand) runSource(ctx context.Context, request *trawlv1.CreateJobRequest) (err error) {
	if request.Source, err = parseSource(c.job.list); err != nil {
		return err
	}
	request.Source.Column, request.Force = c.job.column, true // --urls fetches exactly its list, whatever the month has seen
	return c.foreground.run(ctx, createJob(request))
}

func parseSource(list string) (*trawlv1.Source, error) {
	path, isTable := strings.CutPrefix(list, "mysql://")
	if !isTable {
		return &trawlv1.Source{Object: list}, nil
	}
	parts := strings.Split(path, "/")
	if len(parts) < 2 || len(parts) > 3 || strings.Contains(parts[0], ":") || strings.Contains(path, "@") {
		// The value is left out, since it may be a DSN.
		return nil, exit.Usagef("--urls: write a table as mysql://NAME/TABLE or mysql://NAME/TABLE/PARTITION, " +
			"and put its server's address and password in TRAWL_MYSQL_<NAME>")
	}
	parts = append(parts, "")
	return &trawlv1.Source{Mysql: &trawlv1.MysqlSource{Connection: parts[0], Table: parts[1], Partition: parts[2]}}, nil
}
