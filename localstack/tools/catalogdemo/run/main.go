// Command run is `make demo-catalog`. It shows each trawl command as it runs it, in a data folder that it then removes.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/trawl/trawl/localstack/tools/catalogdemo"
)

var listening = regexp.MustCompile(`listening on (http://[\d.:]+)`)

func main() {
	keep := flag.Bool("keep", false, "leave the sites and the server up until Ctrl-C")
	flag.Parse()
	if err := run(*keep); err != nil {
		fmt.Fprintln(os.Stderr, "demo-catalog:", err)
		os.Exit(1)
	}
}

func run(keep bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	world, err := catalogdemo.Start(nil)
	if err != nil {
		return err
	}
	defer world.Close()
	data, err := os.MkdirTemp("", "trawl-catalog-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(data)
	if err := os.Chmod(data, 0o711); err != nil { // under root, Postgres runs as another user
		return err
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "bin/trawl", args...)
		cmd.Env, cmd.Cancel = append(os.Environ(), world.Env()...), func() error { return cmd.Process.Signal(syscall.SIGTERM) }
		return cmd
	}

	up := command("up", "--listen", "127.0.0.1:0", "--data", data)
	defer func() { stop(); _ = up.Wait() }() // it ends by our signal
	server, err := awaitListening(up)
	if err != nil {
		return err
	}
	tour := catalogdemo.Tour{World: world, Examples: "docs/examples/catalog", Trawl: func(args ...string) (string, error) {
		return show(command(append(args, "--server", server)...), args)
	}}
	for _, part := range []func() error{tour.Describe, tour.Discover, tour.Show} {
		if err := part(); err != nil {
			return err
		}
	}
	if keep {
		fmt.Printf("\nThe hub is at %s, and the competition at %s. Until Ctrl-C, try:\n  bin/trawl websites list --server %s\n", world.URL("hub"), world.URL("competition"), server)
		<-ctx.Done()
	}
	return nil
}

// awaitListening starts trawl up, and returns its URL once it serves.
func awaitListening(up *exec.Cmd) (string, error) {
	output, err := up.StderrPipe()
	if err != nil {
		return "", err
	} else if err := up.Start(); err != nil {
		return "", err
	}
	said := "trawl up ended:"
	for lines := bufio.NewScanner(output); lines.Scan(); said += "\n" + lines.Text() {
		if found := listening.FindStringSubmatch(lines.Text()); found != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return found[1], nil
		}
	}
	return "", errors.New(said)
}

// show runs a command, and prints it with its output unless that is for a program.
func show(cmd *exec.Cmd, args []string) (string, error) {
	var output strings.Builder
	if cmd.Stdout, cmd.Stderr = &output, os.Stderr; !slices.Contains(args, "--json") {
		cmd.Stdout = io.MultiWriter(&output, os.Stdout)
		fmt.Print("\n$ trawl")
		for _, arg := range args {
			if strings.Contains(arg, " ") {
				arg = strconv.Quote(arg)
			}
			fmt.Print(" ", arg)
		}
		fmt.Println()
	}
	err := cmd.Run()
	return output.String(), err
}
