package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sourceFile is a Go file, with the changes that the overlay makes to it. None of them moves a line.
type sourceFile struct {
	path   string
	text   []byte
	syntax *ast.File
	// Why it doesn't parse. The syntax is then a part of it.
	syntaxError error
	lines       *token.File
	// What was taken out since it doesn't compile, and what marks the loops.
	cuts, marks []edit
	// One of its benchmarks was taken out.
	isBroken bool
}

type edit struct {
	start, end int
	text       string
}

func readSource(path string) *sourceFile {
	text, _ := os.ReadFile(path)
	return parseSource(path, text)
}

func parseSource(path string, text []byte) *sourceFile {
	files := token.NewFileSet()
	f := &sourceFile{path: path, text: text}
	f.syntax, f.syntaxError = parser.ParseFile(files, path, text, 0)
	f.lines = files.File(token.Pos(1))
	return f
}

func (f *sourceFile) replacing(start, end token.Pos, text string) edit {
	from, to := int(start)-1, int(end)-1
	return edit{from, to, text + strings.Repeat("\n", strings.Count(string(f.text[from:to]), "\n"))}
}

func (f *sourceFile) cut(node ast.Node, text string) {
	f.cuts = append(f.cuts, f.replacing(node.Pos(), node.End(), text))
}

func (f *sourceFile) isCut(node ast.Node) bool {
	for _, cut := range f.cuts {
		if cut.start == int(node.Pos())-1 {
			return true
		}
	}
	return false
}

func (f *sourceFile) holdsLine(node ast.Node, line int) bool {
	return f.lines.Line(node.Pos()) <= line && line <= f.lines.Line(node.End()-1)
}

// edited leaves out the marks in what was cut.
func (f *sourceFile) edited(isMarked bool) []byte {
	edits := append([]edit{}, f.cuts...)
	if isMarked {
		edits = append(edits, f.marks...)
	}
	sort.SliceStable(edits, func(a, b int) bool { return edits[a].start < edits[b].start })
	var text []byte
	done := 0
	for _, one := range edits {
		if one.start >= done {
			text = append(append(text, f.text[done:one.start]...), one.text...)
			done = one.end
		}
	}
	return append(text, f.text[done:]...)
}

func isBenchmark(declaration ast.Node) bool {
	function, ok := declaration.(*ast.FuncDecl)
	if !ok || function.Recv != nil || !strings.HasPrefix(function.Name.Name, "Benchmark") {
		return false
	}
	next, _ := utf8.DecodeRuneInString(function.Name.Name[len("Benchmark"):])
	return !unicode.IsLower(next)
}

func (f *sourceFile) benchmarks() (found []*ast.FuncDecl) {
	for _, declaration := range f.syntax.Decls {
		if isBenchmark(declaration) && !f.isCut(declaration) {
			found = append(found, declaration.(*ast.FuncDecl))
		}
	}
	return found
}

var notOfName = regexp.MustCompile(`[./]v\d+$|[.-]go$`)

// importName guesses the name of an imported package from its path, as goimports does.
func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	imported, _ := strconv.Unquote(spec.Path.Value)
	return strings.TrimPrefix(path.Base(notOfName.ReplaceAllString(imported, "")), "go-")
}

func (f *sourceFile) imports(name string) bool {
	for _, spec := range f.syntax.Imports {
		if importName(spec) == name {
			return true
		}
	}
	return false
}

// namesOf gives what a declaration adds to its package. A method's name has its type's before it.
func namesOf(declaration ast.Decl) (names []string) {
	switch declared := declaration.(type) {
	case *ast.FuncDecl:
		if declared.Recv != nil {
			return []string{receiverOf(declared) + "." + declared.Name.Name}
		}
		return []string{declared.Name.Name}
	case *ast.GenDecl:
		for _, spec := range declared.Specs {
			switch one := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, one.Name.Name)
			case *ast.ValueSpec:
				for _, name := range one.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

func receiverOf(method *ast.FuncDecl) (name string) {
	for _, field := range method.Recv.List {
		ast.Inspect(field.Type, func(node ast.Node) bool {
			if identifier, ok := node.(*ast.Ident); ok && name == "" {
				name = identifier.Name
			}
			return true
		})
	}
	return name
}
