package config

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/fault"
)

var update = flag.Bool("update", false, "write docs/workflow.schema.json and the tables of docs/reference/config.md")

func assertPublished(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
	}
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(got), "%s is stale; run go test ./shared/config -update", path)
}

func TestThePublishedSchemaIsCurrent(t *testing.T) {
	t.Parallel()
	assertPublished(t, "../../docs/workflow.schema.json", string(Schema()))
}

func TestTheReferenceListsEveryKey(t *testing.T) {
	t.Parallel()
	const path = "../../docs/reference/config.md"
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	tables := map[string]string{}
	tabulate(t, reflect.TypeFor[Workflow](), "", tables)
	marked := regexp.MustCompile(`(?s)<!-- keys: (\w+) -->.*?<!-- end -->`)
	want := marked.ReplaceAllStringFunc(string(page), func(old string) string {
		name := marked.FindStringSubmatch(old)[1]
		defer delete(tables, name)
		return fmt.Sprintf("<!-- keys: %s -->\n| Key | Value | Meaning |\n|---|---|---|\n%s<!-- end -->", name, tables[name])
	})
	assert.Empty(t, sortedKeys(tables), "these have no table")
	assertPublished(t, path, want)
}

func TestTheReferencesExampleIsValid(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/reference/config.md")
	require.NoError(t, err)
	_, example, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	var faults fault.List
	assert.Len(t, ParseWorkflow([]byte(example), "", &faults).Steps, 2)
	assert.Empty(t, faults)
}

// tabulate adds the rows of a struct, and of all the structs below it, to tables.
func tabulate(t *testing.T, of reflect.Type, refs string, tables map[string]string) {
	t.Helper()
	var rows strings.Builder
	for _, k := range keysOf(of) {
		assert.NotEmpty(t, meaning(of, k), "meanings/ lacks %s.%s", of.Name(), k.name)
		refs := cmp.Or(k.Tag.Get("refs"), refs)
		inner := k.Type
		for inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice || inner.Kind() == reflect.Map {
			inner = inner.Elem()
		}
		value := describeValue(k.Type, k.Tag)
		if inner.Kind() == reflect.Struct && inner != of {
			tabulate(t, inner, refs, tables)
		} else if sourcesOf(refs) != nil && (inner.Kind() == reflect.String || inner.Kind() == reflect.Interface) && k.Tag.Get("oneof") == "" {
			value += ", `${…}`"
		}
		if k.Tag.Get("required") != "" {
			value += "; required"
		}
		// A meaning's links start from docs/, where the schema is. The reference is one folder down.
		text := strings.ReplaceAll(meaning(of, k), "](guides/", "](../guides/")
		fmt.Fprintf(&rows, "| `%s` | %s | %s |\n", k.name, value, text)
	}
	tables[of.Name()] = rows.String()
}

func describeValue(of reflect.Type, tag reflect.StructTag) string {
	name := map[reflect.Kind]string{reflect.Struct: "object", reflect.String: "text", reflect.Bool: "boolean", reflect.Interface: "any"}[of.Kind()]
	switch {
	case of.Kind() == reflect.Pointer:
		return describeValue(of.Elem(), tag)
	case of.Kind() == reflect.Slice:
		return "list of " + describeValue(of.Elem(), tag)
	case of.Kind() == reflect.Map:
		return "map to " + describeValue(of.Elem(), tag)
	case of == reflect.TypeFor[Field]():
		return "[field](#a-field)"
	case of == reflect.TypeFor[Span]():
		return "length of time"
	case tag.Get("oneof") != "":
		return "`" + strings.ReplaceAll(tag.Get("oneof"), " ", "`, `") + "`"
	case tag.Get("range") != "":
		return strings.ReplaceAll(tag.Get("range"), " ", " to ")
	}
	return cmp.Or(name, "number")
}
