package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/fleet"
)

func newInstallBrowserCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "install-browser",
		Short: "Set up Chromium and its driver, for jobs that need a browser",
		Long: `Set up what the methods browser and auto need: Chromium, and the Playwright driver that
steers it. What is already there is kept, so it is safe to run again.`,
		RunE: func(cmd *cobra.Command, _ []string) error { return fleet.Install(cmd.Context(), os.Stderr) },
	}
}
