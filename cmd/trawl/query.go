package main

import (
	"context"
	"net/url"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/localstack"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/fault"
)

// queryFlag is a flag that sets the request's field of the same name, as a REST query would.
type queryFlag struct{ name, usage string }

// The flags that several lists take. The first two take any name of a job or a website.
var (
	jobFlag     = queryFlag{"job", "only those of this `JOB`"}
	websiteFlag = queryFlag{"website", "only those of this `WEBSITE`"}
	sinceFlag   = queryFlag{"since", "only those at `TIME` or later: a date, or RFC 3339"}
	untilFlag   = queryFlag{"until", "only those before `TIME`"}
	limitFlag   = queryFlag{"limit", "list at most `N` (default 100)"}
	cursorFlag  = queryFlag{"cursor", "go on from the `CURSOR` that an earlier list gave"}
)

// onQuery completes a command whose flags fill one request, and which prints the reply as show lays it out.
func onQuery[Request any, R interface {
	*Request
	proto.Message
}, Reply proto.Message](
	c *adminCommand, cmd *cobra.Command, call func(*api.Client, context.Context, R) (Reply, error), show func(Reply) []string, flags ...queryFlag,
) *cobra.Command {
	query := addQuery(cmd, flags)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		request := R(new(Request))
		return query.ask(cmd.Context(), c, request, func(ctx context.Context, client *api.Client) error {
			reply, err := call(client, ctx, request)
			if err != nil {
				return err
			}
			if err := c.print(reply, show(reply)...); err != nil {
				return err
			}
			if paged, ok := any(reply).(interface{ GetNextCursor() string }); ok && !c.json && paged.GetNextCursor() != "" {
				c.console.Printf("There are more; --cursor %s shows them.", paged.GetNextCursor())
			}
			return nil
		})
	}
	return cmd
}

// flagQuery holds the query flags that were given.
type flagQuery struct{ url.Values }

func addQuery(cmd *cobra.Command, flags []queryFlag) flagQuery {
	query := flagQuery{url.Values{}}
	cmd.Flags().SortFlags = false
	for _, flag := range flags {
		cmd.Flags().Func(flag.name, flag.usage, func(value string) error {
			query.Set(strings.ReplaceAll(flag.name, "-", "_"), value)
			return nil
		})
	}
	return query
}

// ask fills request from the flags, and then runs work.
func (q flagQuery) ask(ctx context.Context, c *adminCommand, request proto.Message, work func(context.Context, *api.Client) error) error {
	job, website := q.Get(jobFlag.name), q.Get(websiteFlag.name)
	q.Del(jobFlag.name)
	q.Del(websiteFlag.name)
	var faults fault.List
	if apijson.UnmarshalQuery(q.Values, request, &faults); len(faults) > 0 {
		return exit.Usage(faults)
	}
	return c.use(ctx, localstack.Admin, func(ctx context.Context, client *api.Client) error {
		ids := url.Values{}
		if job != "" {
			found, err := client.Find(ctx, job)
			if err != nil {
				return err
			}
			ids.Set("job_id", found.GetId())
		}
		if website != "" {
			id, err := client.FindWebsite(ctx, website)
			if err != nil {
				return err
			}
			ids.Set("website_id", id)
		}
		apijson.UnmarshalQuery(ids, request, &faults)
		return work(ctx, client)
	})
}
