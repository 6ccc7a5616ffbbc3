package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack"
	"github.com/trawl/trawl/shared/agent"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// leaveTime bounds the pausing of jobs, and the feeding of sinks, when the agent has left.
const leaveTime = 10 * time.Second

type mcpCommand struct {
	target

	mu sync.Mutex
	// jobs are those that the agent has started in this process.
	jobs []string
}

func newMCPCommand(console *terminal.Console) *cobra.Command {
	c := &mcpCommand{target: target{console: console}}
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve an agent over stdin and stdout, by the Model Context Protocol",
		Long: `Give an agent tools to fetch, crawl, learn, search and read rows, by the Model Context Protocol
on stdin and stdout. An MCP client starts this command, which ends when stdin closes. On a data
folder it then pauses the agent's unfinished jobs. A server has the same tools at /mcp.

An agent obeys robots.txt, reaches no private address that --allow-net does not list,
and can use ENV values only by running a stored website.`,
		Example: `  trawl mcp
  trawl mcp --server https://trawl.example.com`,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.addAllowNetFlag(cmd.Flags())
	c.addDataFlag(cmd.Flags())
	c.addServerFlag(cmd.Flags())
	return cmd
}

// run speaks the protocol while the stack starts, so that only a call of a tool waits for that.
func (c *mcpCommand) run(ctx context.Context) error {
	var (
		tools    *agent.Client
		ready    = make(chan struct{})
		serveErr error
		serving  sync.WaitGroup
	)
	server := agent.NewServer(func(ctx context.Context) (*agent.Client, error) {
		select {
		case <-ready:
			return tools, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
	session, end := context.WithCancel(ctx)
	defer end()
	serving.Go(func() { serveErr = server.Serve(session, os.Stdin, os.Stdout); end() })

	err := c.use(ctx, localstack.Crawler, func(ctx context.Context, client *api.Client) error {
		if tools = client.ForAgent(); c.serverURL() == "" {
			tools.OnJob = c.note
		}
		close(ready)
		defer context.AfterFunc(ctx, end)()
		serving.Wait()
		c.pauseJobs(ctx, client)
		c.feedSinks(ctx, client)
		return nil
	})
	end()
	serving.Wait()
	if errors.Is(serveErr, context.Canceled) { // A signal is how many clients end their servers.
		serveErr = nil
	}
	return cmp.Or(err, serveErr)
}

func (c *mcpCommand) note(job string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.jobs = append(c.jobs, job)
}

// pauseJobs keeps a job that nothing will run from seeming to. No tool may be under way.
func (c *mcpCommand) pauseJobs(ctx context.Context, client *api.Client) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveTime)
	defer cancel()
	for _, id := range c.jobs {
		// It is refused for a job that has ended.
		if _, err := client.PauseJob(ctx, &trawlv1.PauseJobRequest{Id: id}); err == nil {
			c.console.Printf("Paused job %s; `trawl crawl --resume %[1]s%s%s` finishes it", id, c.flags(), c.netFlags())
		}
	}
}

// feedSinks does for the agent's jobs what a command that ran them would.
func (c *mcpCommand) feedSinks(ctx context.Context, client *api.Client) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveTime)
	defer cancel()
	for _, id := range c.jobs {
		if job, err := client.Find(ctx, id); err == nil {
			c.feedSink(ctx, client, job, true)
		}
	}
}
