// Marks where each benchmark's set-up ends, and lets its loop wait for slices where that is the same as one long run:
//
//	for i := 0; i < b.N; i++ { … }
//	for from := b.PerfbotFirst(); from >= 0; from = b.PerfbotNext() { for i := from; i < b.N; i++ { … } }
//
// The runner's marks.go has the methods.

package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
)

func (h *helpers) mark(file *sourceFile) {
	ast.Inspect(file.syntax, func(node ast.Node) bool {
		var signature *ast.FuncType
		var body *ast.BlockStmt
		switch function := node.(type) {
		case *ast.FuncDecl:
			signature, body = function.Type, function.Body
		case *ast.FuncLit:
			signature, body = function.Type, function.Body
		}
		if body != nil {
			if b, _ := file.parameterB(signature); b != nil {
				scope{h, file, b}.markBody(body)
			}
		}
		return true
	})
}

// write has $b for the name of b.
func (s scope) write(start, end token.Pos, code string) {
	code = regexp.MustCompile(`\$b`).ReplaceAllLiteralString(code, s.b.Name)
	s.file.marks = append(s.file.marks, s.file.replacing(start, end, code))
}

func (s scope) markBody(body *ast.BlockStmt) {
	if s.usesIn(body)&reportsMetrics != 0 {
		s.write(body.Lbrace+1, body.Lbrace+1, "$b.PerfbotMetrics();")
	}
	// A deferred wait is for the loop's work, and no clean-up.
	var waits []ast.Stmt
	defers := false
	for index, statement := range body.List {
		if s.usesIn(statement)&readsN != 0 {
			if !contain(body, isGoto) {
				tail := append(append([]ast.Stmt{}, body.List[index+1:]...), waits...)
				s.markWork(statement, s.isUntimed(tail), defers && len(waits) == 0)
			}
			return
		}
		if _, ok := statement.(*ast.DeferStmt); ok {
			defers = true
			if contain(statement, mayBlock) {
				waits = append(waits, statement)
			}
		}
	}
}

// markWork is for the first statement that may read b.N.
func (s scope) markWork(statement ast.Stmt, isLast, defers bool) {
	mark, header := "$b.PerfbotWork(false)", ""
	call := callOf(statement)
	var body *ast.BlockStmt
	switch {
	case contain(statement, func(node ast.Node) bool { return s.member(node) == "Loop" || s.member(node) == "Run" }):
		return
	case call != nil && s.member(call.Fun) == "RunParallel":
		mark = fmt.Sprintf("$b.PerfbotWork(%t)", isLast && s.mayMeet(call))
	case call != nil && s.onlyHandsOver(call):
		mark = fmt.Sprintf("$b.PerfbotCall(%t)", isLast)
	case isLast:
		if header, body = s.classicLoop(statement); body != nil {
			mark = "$b.PerfbotWork(true)"
		}
	}
	if defers {
		mark = "defer $b.PerfbotCleanUp(" + mark + ")"
	}
	if body == nil {
		s.write(statement.Pos(), statement.Pos(), mark+";")
		return
	}
	const slices = "; for perfbotFrom := $b.PerfbotFirst(); perfbotFrom >= 0; perfbotFrom = $b.PerfbotNext() { "
	s.write(statement.Pos(), body.Lbrace+1, mark+slices+header+" {")
	s.write(statement.End(), statement.End(), "}")
}

func callOf(statement ast.Stmt) *ast.CallExpr {
	if expression, ok := statement.(*ast.ExprStmt); ok {
		call, _ := expression.X.(*ast.CallExpr)
		return call
	}
	return nil
}

func contain(root ast.Node, matches func(ast.Node) bool) (found bool) {
	ast.Inspect(root, func(node ast.Node) bool {
		found = found || node != nil && matches(node)
		return !found
	})
	return found
}

func isGoto(node ast.Node) bool {
	branch, ok := node.(*ast.BranchStmt)
	return ok && branch.Tok == token.GOTO
}

// onlyHandsOver is true where nothing but the called function can read b.N.
func (s scope) onlyHandsOver(call *ast.CallExpr) bool {
	for _, part := range append([]ast.Expr{call.Fun}, call.Args...) {
		if !isSame(part, s.b) && s.usesIn(part)&readsN != 0 {
			return false
		}
	}
	return true
}

// classicLoop gives the header that lets a loop over b.N go on from perfbotFrom, and its body. That is nil for any other.
func (s scope) classicLoop(statement ast.Stmt) (header string, body *ast.BlockStmt) {
	var index *ast.Ident
	switch loop := statement.(type) {
	case *ast.ForStmt:
		if index = s.indexOf(loop); index == nil {
			return "", nil
		}
		header, body = fmt.Sprintf("for %[1]s := perfbotFrom; %[1]s < $b.N; %[1]s++", index.Name), loop.Body
	case *ast.RangeStmt:
		name := "perfbotIndex"
		if index, _ = loop.Key.(*ast.Ident); s.member(loop.X) != "N" || loop.Key != nil && loop.Tok != token.DEFINE {
			return "", nil
		} else if index != nil {
			name = index.Name
		}
		header, body = fmt.Sprintf("for %[1]s, perfbotTo := perfbotFrom, $b.N; %[1]s < perfbotTo; %[1]s++", name), loop.Body
	default:
		return "", nil
	}
	if s.usesIn(body)&readsN != 0 || breaks(body) || index != nil && changes(body, index) {
		return "", nil
	}
	return header, body
}

// indexOf gives i of `for i := 0; i < b.N; i++`.
func (s scope) indexOf(loop *ast.ForStmt) *ast.Ident {
	first, _ := loop.Init.(*ast.AssignStmt)
	condition, _ := loop.Cond.(*ast.BinaryExpr)
	step, _ := loop.Post.(*ast.IncDecStmt)
	if first == nil || condition == nil || step == nil || first.Tok != token.DEFINE || len(first.Lhs) != 1 {
		return nil
	}
	index, _ := first.Lhs[0].(*ast.Ident)
	zero, _ := first.Rhs[0].(*ast.BasicLit)
	if index == nil || zero == nil || zero.Value != "0" || step.Tok != token.INC || !isSame(step.X, index) {
		return nil
	}
	if condition.Op != token.LSS || !isSame(condition.X, index) || s.member(condition.Y) != "N" {
		return nil
	}
	return index
}

// breaks is true where a break leaves the loop of this body.
func breaks(body *ast.BlockStmt) (found bool) {
	ast.Inspect(body, func(node ast.Node) bool {
		switch one := node.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			return false
		case *ast.BranchStmt:
			found = found || one.Tok == token.BREAK
		}
		return true
	})
	return found
}

func changes(body *ast.BlockStmt, index *ast.Ident) bool {
	return contain(body, func(node ast.Node) bool {
		switch one := node.(type) {
		case *ast.IncDecStmt:
			return isSame(one.X, index)
		case *ast.UnaryExpr:
			return one.Op == token.AND && isSame(one.X, index)
		case *ast.AssignStmt:
			for _, target := range one.Lhs {
				if isSame(target, index) {
					return true
				}
			}
		}
		return false
	})
}
