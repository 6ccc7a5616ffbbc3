package main

import (
	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/configfile"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/output"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/config"
)

func newValidateCommand(console *terminal.Console) *cobra.Command {
	var schema bool
	cmd := &cobra.Command{
		Use:   "validate {FILE... | --schema}",
		Short: "Check configs, offline",
		Long: `Check workflow configs, in JSON or YAML, and report every fault with its path. Nothing is
started or fetched. The exit status is 2 if any has a fault; a warning is none.`,
		Example: "  trawl validate shop.yaml\n  trawl validate --schema > trawl.schema.json",
		Args:    cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, paths []string) error {
			switch {
			case schema && len(paths) > 0:
				return exit.Usagef("--schema prints the schema, and takes no FILE")
			case schema:
				_, err := output.Stdout(console).Write(config.Schema())
				return err
			case len(paths) == 0:
				return exit.Usagef("missing FILE; give a config to check, or --schema")
			}
			return validate(paths, console)
		},
	}
	cmd.Flags().BoolVar(&schema, "schema", false, "print the JSON Schema of a config, for an editor")
	return cmd
}

func validate(paths []string, console *terminal.Console) error {
	invalid := 0
	for _, path := range paths {
		file, err := configfile.Read(path)
		if err != nil {
			console.Lines(errorLines(err.Error())...)
			invalid++
			continue
		}
		console.Lines(file.Warnings()...)
		if err := output.Stdout(console).Lines(file.Name + " is valid"); err != nil {
			return err
		}
	}
	switch {
	case invalid == 0:
		return nil
	case len(paths) == 1:
		return exit.Usagef("the config is not valid")
	}
	return exit.Usagef("not valid: %d of %d configs", invalid, len(paths))
}
