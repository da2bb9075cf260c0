// A package's tests compile as a whole, but the base gets the head's, which may test what it lacks. So what doesn't
// compile is taken out, and then what needed that, until the rest does.

package main

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var (
	complaint    = regexp.MustCompile(`(?m)^(?:\S*/)?([^\s/:]+\.go):(\d+)(?::\d+)?: (.*)`)
	runsByItself = regexp.MustCompile(`(?m)^func\s+(init|TestMain)\s*\(`)
)

// cutFaults is false where the benchmarks can't do without something that the compiler complains of.
func (p *testPackage) cutFaults(output string) bool {
	before := p.countCuts()
	for _, found := range complaint.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(found[2])
		// Without its own declaration, a benchmark would call the package's of that name.
		if file := p.file(found[1]); file == nil || strings.Contains(found[3], "redeclared") || !p.cutAt(file, line, found[3]) {
			return false
		}
	}
	return p.countCuts() > before
}

func (p *testPackage) countCuts() int {
	count := len(p.hidden)
	for _, file := range p.files {
		count += len(file.cuts)
	}
	return count
}

func (p *testPackage) cutAt(file *sourceFile, line int, message string) bool {
	if file.syntaxError != nil {
		if name := filepath.Base(file.path); !contains(p.hidden, name) {
			p.hidden = append(p.hidden, name)
		}
		file.isBroken = true
		return !runsByItself.Match(file.text)
	}
	for _, spec := range file.syntax.Imports {
		if file.holdsLine(spec, line) {
			return cutImport(file, spec, strings.Contains(message, "not used"))
		}
	}
	for _, declaration := range file.syntax.Decls {
		if file.holdsLine(declaration, line) && !file.isCut(declaration) {
			return p.cutDeclaration(file, declaration)
		}
	}
	return true
}

func cutImport(file *sourceFile, spec *ast.ImportSpec, isUnused bool) bool {
	switch {
	case file.isCut(spec):
	case isUnused:
		// Its init functions still run, as on the other side.
		file.cut(spec, "_ "+spec.Path.Value)
	case importName(spec) == "_":
		return false
	default:
		file.cut(spec, `_ "unsafe"`)
	}
	return true
}

func (p *testPackage) cutDeclaration(file *sourceFile, declaration ast.Decl) bool {
	file.cut(declaration, "")
	file.isBroken = file.isBroken || isBenchmark(declaration)
	function, ok := declaration.(*ast.FuncDecl)
	if !ok {
		return true
	}
	if function.Recv == nil {
		return function.Name.Name != "init" && function.Name.Name != "TestMain"
	}
	// A type that has lost a method could behave otherwise and still compile.
	for _, other := range p.files {
		for _, one := range other.syntax.Decls {
			if declared, ok := one.(*ast.GenDecl); ok && declared.Tok == token.TYPE && contains(namesOf(one), receiverOf(function)) {
				if other.syntax.Name.Name == file.syntax.Name.Name && !other.isCut(one) {
					other.cut(one, "")
				}
			}
		}
	}
	return true
}
