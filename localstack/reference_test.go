package localstack_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack"
)

var (
	variableName = regexp.MustCompile(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)*$`)
	readsEnv     = regexp.MustCompile(`(?i)getenv|lookupenv`)
)

func TestTheReferenceHasEveryVariableThatIsRead(t *testing.T) {
	text, err := os.ReadFile("../docs/reference/settings.md")
	require.NoError(t, err)
	table, _, _ := strings.Cut(string(text), "\n## ")
	var listed string
	for line := range strings.Lines(table) {
		if cells := strings.Split(line, "|"); len(cells) > 2 {
			listed += cells[1]
		}
	}

	read := variablesInSource(t)
	require.Contains(t, read, "TRAWL_POSTGRES_BIN", "the search finds a name that is a constant")
	// Names that are put together show only when they are asked for.
	localstack.ReadSettings(func(name string) string { read[name] = "ReadSettings"; return "" })
	for name, where := range read {
		assert.True(t, strings.Contains(listed, "`"+name+"`"), "%s reads %s, which the table in docs/reference/settings.md lacks", where, name)
	}
}

// variablesInSource returns, with its file, each name that is given to a getenv, and each that looks like
// SOME_VARIABLE in a file that has one.
func variablesInSource(t *testing.T) map[string]string {
	found, constants, passed := map[string]string{}, map[string]string{}, map[string]string{}
	require.NoError(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != ".." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		} else if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		inPackage, reads := filepath.Dir(path)+" ", readsEnv.Match(source)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.BasicLit:
				if name := nameIn(node); reads && strings.Contains(name, "_") {
					found[name] = path
				}
			case *ast.ValueSpec:
				for i, value := range node.Values {
					constants[inPackage+node.Names[i].Name] = nameIn(value)
				}
			case *ast.CallExpr:
				if !reads || len(node.Args) != 1 || !readsEnv.MatchString(types.ExprString(node.Fun)) {
					break
				}
				if name := nameIn(node.Args[0]); name != "" {
					found[name] = path
				}
				passed[inPackage+types.ExprString(node.Args[0])] = path
			}
			return true
		})
		return nil
	}))
	for constant, path := range passed {
		if name := constants[constant]; name != "" {
			found[name] = path
		}
	}
	return found
}

// nameIn returns the value of a string literal that could name a variable, or "".
func nameIn(expr ast.Expr) string {
	if literal, ok := expr.(*ast.BasicLit); ok {
		if text, _ := strconv.Unquote(literal.Value); variableName.MatchString(text) {
			return text
		}
	}
	return ""
}
