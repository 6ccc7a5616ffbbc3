package config

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/template"
)

// The values of a refs tag. Where there is none, a ${…} is refused rather than sent as it stands.
const (
	// refsLiteral marks prose and scripts, in which ${ means nothing to a config.
	refsLiteral = "literal"
	// refsSelector marks selectors and paths, which are quoted in logs and so hold no secret.
	refsSelector = "selector"
	// refsJob marks what is filled in once for a job, and refsPage what is for each request.
	refsJob  = "job"
	refsPage = "page"
)

func sourcesOf(refs string) []string {
	switch refs {
	case refsSelector:
		return []string{template.Variables, template.Metadata}
	case refsJob:
		return []string{template.Variables, template.Env, template.Metadata}
	case refsPage:
		return []string{template.Variables, template.Env, template.Metadata, template.Input, template.Pagination, template.Response}
	}
	return nil
}

func checkRefs(n node) error {
	if n.refs == refsLiteral || !strings.Contains(n.String(), "${") {
		return nil
	}
	sources := sourcesOf(n.refs)
	if sources == nil {
		return errNoTemplate
	}
	t, err := template.Parse(n.String())
	for _, ref := range t.Refs() {
		if !slices.Contains(sources, ref.Source) {
			return fmt.Errorf("%s has no value here; the sources for this key are %s", ref, strings.Join(sources, ", "))
		}
		if ref.Source == template.Env && !envName.MatchString(ref.Key) {
			return fmt.Errorf("%s could never be set; a name in ENV has only letters, digits and _", ref)
		}
	}
	return err
}

var envName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// use is a reference, and the path of the string that holds it.
type use struct {
	template.Ref
	path string
}

// usesIn returns the references in object that stand where they may.
func usesIn(object any) []use {
	var uses []use
	node{Value: reflect.ValueOf(object)}.walk(func(n node) {
		if n.Kind() == reflect.String {
			for _, ref := range refsOf(n.String()) {
				if slices.Contains(sourcesOf(n.refs), ref.Source) {
					uses = append(uses, use{ref, n.path})
				}
			}
		}
	})
	return uses
}

// refsOf returns none for text with bad syntax, which checkRefs reports.
func refsOf(text string) []template.Ref {
	t, _ := template.Parse(text)
	return t.Refs()
}
