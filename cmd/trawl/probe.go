package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
)

// probeTimeout is longer than /readyz takes to find that a service hangs.
const probeTimeout = 5 * time.Second

func newProbeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "probe URL",
		Short: "Exit with 0 if a URL answers 200",
		Long: `Exit with 0 if URL answers 200 within five seconds, and otherwise with 1. It is for a
container's health check, in an image that has no curl. It uses no proxy, and follows
no redirect.`,
		Example: "  trawl probe http://127.0.0.1:8080/readyz",
		RunE:    func(cmd *cobra.Command, args []string) error { return probe(cmd.Context(), args[0]) },
	}
}

func probe(ctx context.Context, url string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil || req.URL.Host == "" || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return exit.Usagef("%q is not a URL like http://127.0.0.1:8080/readyz", url)
	}
	client := http.Client{
		Transport: &http.Transport{}, Timeout: probeTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	res, err := client.Do(req)
	if err != nil {
		return fmt.Errorf("no answer: %s", err.Error()) // as text, since it is not about the API's server
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(io.LimitReader(res.Body, 200)) // the status is enough without it
		return fmt.Errorf("%s answered %d: %q", req.URL.Redacted(), res.StatusCode, strings.TrimSpace(string(body)))
	}
	return nil
}
