package main

import (
	"go/ast"
	"strings"
)

// use is what some code may do with a *testing.B.
type use uint8

const (
	readsN use = 1 << iota
	runsSubs
	skips
	reportsMetrics
	restartsTimer
	// For a b that goes where it can't be followed.
	unknownUse = readsN | runsSubs | skips
)

type helper struct {
	file        *sourceFile
	declaration *ast.FuncDecl
}

// helpers follows b from call to call. It goes by names alone, so functions of one name share their uses.
type helpers struct {
	byName map[string][]helper
	known  map[*ast.FuncDecl]use
}

func newHelpers(files []*sourceFile) *helpers {
	h := &helpers{map[string][]helper{}, map[*ast.FuncDecl]use{}}
	for _, file := range files {
		for _, declaration := range file.syntax.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
				h.byName[function.Name.Name] = append(h.byName[function.Name.Name], helper{file, function})
			}
		}
	}
	return h
}

// parameterB finds the parameter of the type *testing.B. Its name is nil where it has none.
func (f *sourceFile) parameterB(signature *ast.FuncType) (name *ast.Ident, isFound bool) {
	for _, field := range signature.Params.List {
		if pointer, ok := field.Type.(*ast.StarExpr); ok && f.isTypeB(pointer.X) {
			if len(field.Names) == 1 && field.Names[0].Name != "_" {
				name = field.Names[0]
			}
			return name, true
		}
	}
	return nil, false
}

func (f *sourceFile) isTypeB(node ast.Node) bool {
	selector, ok := node.(*ast.SelectorExpr)
	return ok && selector.Sel.Name == "B" && f.isTesting(selector.X)
}

func (f *sourceFile) isTesting(qualifier ast.Expr) bool {
	for _, spec := range f.syntax.Imports {
		if name, ok := qualifier.(*ast.Ident); ok && spec.Path.Value == `"testing"` && importName(spec) == name.Name {
			return true
		}
	}
	return false
}

// scope is a function that has a b.
type scope struct {
	*helpers
	file *sourceFile
	b    *ast.Ident
}

func isSame(node ast.Node, variable *ast.Ident) bool {
	name, ok := node.(*ast.Ident)
	return ok && name.Obj != nil && name.Obj == variable.Obj
}

// member gives X of b.X, or "".
func (s scope) member(node ast.Node) string {
	if selector, ok := node.(*ast.SelectorExpr); ok && isSame(selector.X, s.b) {
		return selector.Sel.Name
	}
	return ""
}

func useOfMember(name string) use {
	switch {
	case name == "N" || name == "Loop" || name == "RunParallel":
		return readsN
	case name == "Run":
		return runsSubs
	case name == "StartTimer" || name == "ResetTimer":
		return restartsTimer
	case name == "ReportMetric" || name == "Elapsed":
		return reportsMetrics
	case strings.HasPrefix(name, "Skip") && name != "Skipped":
		return skips
	}
	return 0
}

func (s scope) usesIn(root ast.Node) (uses use) {
	arguments := map[ast.Node]bool{}
	ast.Inspect(root, func(node ast.Node) bool {
		if member := s.member(node); member != "" {
			uses |= useOfMember(member)
			return false
		}
		if call, ok := node.(*ast.CallExpr); ok {
			for _, argument := range call.Args {
				if isSame(argument, s.b) {
					arguments[argument] = true
					uses |= s.usesOfCallee(call.Fun)
				}
			}
		}
		if isSame(node, s.b) && !arguments[node] {
			uses |= unknownUse
		}
		return true
	})
	return uses
}

// resolve finds the functions that a call may be of.
func (s scope) resolve(callee ast.Expr) (candidates []helper, isImported bool) {
	switch called := callee.(type) {
	case *ast.IndexExpr:
		return s.resolve(called.X)
	case *ast.Ident:
		if called.Obj == nil || called.Obj.Kind == ast.Fun {
			return s.byName[called.Name], false
		}
	case *ast.SelectorExpr:
		qualifier, ok := called.X.(*ast.Ident)
		return s.byName[called.Sel.Name], ok && qualifier.Obj == nil && s.file.imports(qualifier.Name)
	}
	return nil, false
}

func (s scope) usesOfCallee(callee ast.Expr) (uses use) {
	candidates, isImported := s.resolve(callee)
	if len(candidates) == 0 && !isImported {
		return unknownUse
	}
	if len(candidates) == 0 {
		// Its package doesn't import testing, so it takes an interface, which can't reach b.N.
		return skips
	}
	for _, candidate := range candidates {
		uses |= s.usesOf(candidate)
	}
	return uses
}

func (h *helpers) usesOf(function helper) use {
	if uses, ok := h.known[function.declaration]; ok {
		return uses
	}
	// This holds for a call of itself.
	h.known[function.declaration] = unknownUse
	uses := skips
	if b, isFound := function.file.parameterB(function.declaration.Type); b != nil {
		uses = scope{h, function.file, b}.usesIn(function.declaration.Body)
	} else if isFound {
		uses = 0
	} else if declared := function.declaration; isBenchmark(declared) || declared.Type.TypeParams != nil || contain(declared, function.file.isTypeB) {
		// It may get at b by a type parameter or a type assertion.
		uses = unknownUse
	}
	h.known[function.declaration] = uses
	return uses
}
