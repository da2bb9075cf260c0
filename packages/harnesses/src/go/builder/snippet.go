// A snippet becomes the only test file of the package that it is about, with the imports that it lacks.

package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"sort"
	"strconv"
	"strings"
)

const snippetFile = "perfbot_snippet_test.go"

// A package may declare these for itself, but their use says nothing of which is meant.
var predeclared = regexp.MustCompile(`^(min|max|clear|any|error|copy|len|cap|new|print|println)$`)

var topLevelName = regexp.MustCompile(`(?m)^(?:func|type|var|const) (\w+)`)

// ownPackage is one of the repository's, in any of its modules.
type ownPackage struct {
	dir, name, importPath string
	declares              map[string]bool
}

// ownPackages puts the shallowest first.
func ownPackages() (all []*ownPackage) {
	byDir := map[string]*ownPackage{}
	walkSources(func(path string) {
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return
		}
		file, dir := readSource(path), filepath.Dir(path)
		if line := constraint.FindSubmatch(file.text); line != nil && strings.Contains(string(line[1]), "ignore") {
			return
		}
		if byDir[dir] == nil {
			root := nearest(dir, "go.mod")
			within, _ := filepath.Rel(root, dir)
			importPath := filepath.Join(directive(filepath.Join(root, "go.mod"), "module"), within)
			byDir[dir] = &ownPackage{dir, file.syntax.Name.Name, importPath, map[string]bool{}}
			all = append(all, byDir[dir])
		}
		for _, declaration := range file.syntax.Decls {
			for _, name := range namesOf(declaration) {
				byDir[dir].declares[name] = true
			}
		}
		// The parser loses what follows a mistake. The snippet must still reach the package, for the compiler to name that.
		if file.syntaxError != nil {
			for _, match := range topLevelName.FindAllSubmatch(file.text, -1) {
				byDir[dir].declares[string(match[1])] = true
			}
		}
	})
	depth := func(one *ownPackage) int { return strings.Count(strings.TrimSuffix("/"+one.dir, "/."), "/") }
	sort.SliceStable(all, func(a, b int) bool { return depth(all[a]) < depth(all[b]) })
	return all
}

// snippet knows which names the code uses without declaring them.
type snippet struct {
	*sourceFile
	// The package that it names, if any.
	clause string
	// Those before a dot, each with what follows it, and the others.
	qualifiers map[string][]string
	bare       []string
}

func readSnippet(code string) snippet {
	s := snippet{qualifiers: map[string][]string{}}
	if file, err := parser.ParseFile(token.NewFileSet(), "", code, parser.PackageClauseOnly); err == nil {
		s.clause = file.Name.Name
	} else {
		code = "package snippet;" + code
	}
	s.sourceFile = parseSource("snippet.go", []byte(code))
	free := map[*ast.Ident]bool{}
	for _, name := range s.syntax.Unresolved {
		free[name] = !predeclared.MatchString(name.Name) && !s.imports(name.Name)
	}
	ast.Inspect(s.syntax, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && free[name] {
				s.qualifiers[name.Name] = append(s.qualifiers[name.Name], selector.Sel.Name)
				return false
			}
		}
		if name, ok := node.(*ast.Ident); ok && free[name] {
			s.bare = append(s.bare, name.Name)
		}
		return true
	})
	return s
}

// claimOf says how likely the snippet is about the package, and whether it reaches into it rather than importing it.
func (s snippet) claimOf(one *ownPackage) (claim int, isInside bool) {
	for _, name := range s.bare {
		if one.declares[name] {
			claim, isInside = claim+10, true
		}
	}
	for name := range s.qualifiers {
		if one.declares[name] {
			claim, isInside = claim+2, true
		} else if name == one.name && one.declares[s.qualifiers[name][0]] {
			claim += 5
		}
	}
	for _, spec := range s.syntax.Imports {
		if spec.Path.Value == strconv.Quote(one.importPath) {
			return claim + 5, false
		}
	}
	if strings.TrimSuffix(s.clause, "_test") == one.name && (one.name != "main" || isInside) {
		claim += 1000
	}
	return claim, isInside
}

func (s snippet) host(own []*ownPackage) (dir, packageName string, declared map[string]bool) {
	dir, packageName = ".", "snippet_test"
	best := 0
	for _, one := range own {
		if claim, isInside := s.claimOf(one); claim > best || best == 0 && one.dir == "." {
			best, dir, packageName, declared = claim, one.dir, one.name+"_test", nil
			if isInside {
				packageName, declared = one.name, one.declares
			}
		}
	}
	return dir, packageName, declared
}

func compileSnippet(asked job) compiledFile {
	s, own := readSnippet(asked.Snippet), ownPackages()
	if s.syntaxError != nil {
		return compiledFile{Failure: &failure{"The snippet doesn't compile.", s.syntaxError.Error()}}
	}
	dir, packageName, declared := s.host(own)
	m, err := moduleOf(dir)
	if err != nil {
		return compiledFile{Failure: failureOf(err)}
	}
	p := newPackage(asked, m, dir)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, "_test.go") {
			p.hidden = append(p.hidden, name)
		} else if strings.HasSuffix(name, ".go") {
			p.helperFiles = append(p.helperFiles, filepath.Join(dir, name))
		}
	}
	var imports []string
	for name, members := range s.qualifiers {
		if declared[name] {
			continue
		}
		if path := p.importOf(name, members[0], own); path != "" {
			imports = append(imports, fmt.Sprintf(";import %q", path))
		}
	}
	sort.Strings(imports)
	s.cut(s.syntax.Name, packageName+strings.Join(imports, ""))
	file := parseSource(filepath.Join(dir, snippetFile), s.edited(false))
	p.files = []*sourceFile{file}
	result, err := p.compile(false)
	if err != nil {
		reason := *failureOf(err)
		if strings.Contains(reason.Excerpt, snippetFile) {
			reason.Message = strings.Replace(reason.Message, "The package", "The snippet", 1)
		}
		reason.Excerpt = strings.ReplaceAll(reason.Excerpt, file.path, "snippet.go")
		return compiledFile{Failure: &reason}
	}
	return p.describe(file, result)
}
