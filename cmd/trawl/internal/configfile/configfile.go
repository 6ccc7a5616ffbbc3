// Package configfile reads a workflow config from a file and checks it by the API's own rules, with
// no stack. Every fault is reported, each with the file's name and its path in the file.
package configfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
)

// maxSize is that of a request to the API.
const maxSize = 4 << 20

// File is a config that has no faults.
type File struct {
	// Name is what to call the file in a message.
	Name string
	// Text is the JSON or YAML as it was written, which is what the API is sent.
	Text     string
	Workflow *config.Workflow
}

// Read reads the config at path, or with "-" from stdin. Any error is one of wrong usage.
func Read(path string) (*File, error) {
	name := path
	if path == "-" {
		name = "stdin"
	}
	text, err := read(path)
	if err != nil {
		return nil, exit.Usagef("%s: %w", name, err)
	}
	var faults fault.List
	file := &File{Name: name, Text: string(text), Workflow: config.ParseWorkflow(text, "", &faults)}
	if len(faults) > 0 {
		return nil, exit.Usage(errors.New(strings.Join(file.lines("", faults), "\n")))
	}
	return file, nil
}

// Warnings returns a line for each thing that a job would need from outside the file.
func (f *File) Warnings() []string { return f.lines("warning: ", f.Workflow.Warnings(nil)) }

func (f *File) lines(label string, faults fault.List) []string {
	lines := make([]string, len(faults))
	for i, one := range faults {
		lines[i] = f.Name + ": " + label + fault.List{one}.Error()
	}
	return lines
}

func read(path string) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, errors.Unwrap(err)
		}
		defer file.Close()
	}
	text, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case len(text) > maxSize:
		return nil, fmt.Errorf("a config may have at most %d MB; fetch a long list with `trawl crawl --urls`", maxSize>>20)
	}
	return config.Text(text)
}
