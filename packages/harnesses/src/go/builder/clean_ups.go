// Tells the code around a loop that belongs to the benchmark's work from a clean-up.

package main

import (
	"go/ast"
	"go/token"
	"regexp"
)

// These take a time that doesn't grow with b.N, and so is lost in the stock harness's second of calls.
var constantCall = regexp.MustCompile(`^(?i:close|stop|shutdown|cancel|clean|tear|remove|free|release|destroy|keepalive|s?print|errorf)|^(len|Len|Load\w*\d|Error|cap|string|bool|byte|u?int\d*|float\d+)$`)

var checkingCall = regexp.MustCompile(`^(Helper|Fail(Now)?|(Fatal|Log)f?|(Deep)?Equal|Is)$`)

var blockingCall = regexp.MustCompile(`^(R?Lock|Acquire)$|(?i:wait|drain|flush|eventually)`)

func calleeName(call *ast.CallExpr) string {
	switch callee := call.Fun.(type) {
	case *ast.Ident:
		return callee.Name
	case *ast.SelectorExpr:
		return callee.Sel.Name
	}
	return ""
}

func mayBlock(node ast.Node) bool {
	switch one := node.(type) {
	case *ast.SendStmt, *ast.SelectStmt:
		return true
	case *ast.UnaryExpr:
		return one.Op == token.ARROW
	case *ast.CallExpr:
		return blockingCall.MatchString(calleeName(one))
	}
	return false
}

// isUntimed is true where the statements after a loop do none of the benchmark's work, such as waiting for what it began.
func (s scope) isUntimed(tail []ast.Stmt) bool {
	isStopped := false
	for _, statement := range tail {
		if call := callOf(statement); call != nil && s.member(call.Fun) == "StopTimer" {
			isStopped = true
		}
		if contain(statement, s.mayTimeAgain) || !isStopped && s.mayWork(statement) {
			return false
		}
	}
	return true
}

// mayTimeAgain allows a look at b.N, which is the number of all calls once the loop has ended.
func (s scope) mayTimeAgain(node ast.Node) bool {
	if call, ok := node.(*ast.CallExpr); ok {
		for _, argument := range call.Args {
			if isSame(argument, s.b) && s.usesOfCallee(call.Fun)&(readsN|restartsTimer) != 0 {
				return true
			}
		}
	}
	member := s.member(node)
	return member != "N" && useOfMember(member)&(readsN|restartsTimer) != 0
}

func (s scope) mayWork(statement ast.Stmt) (found bool) {
	ast.Inspect(statement, func(node ast.Node) bool {
		found = found || takesTime(node)
		if call, ok := node.(*ast.CallExpr); ok {
			if s.member(call.Fun) != "" {
				return false
			}
			found = found || !constantCall.MatchString(calleeName(call)) && !s.isAssertion(call)
		}
		return !found
	})
	return found
}

func takesTime(node ast.Node) bool {
	switch node.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.GoStmt:
		return true
	}
	return mayBlock(node)
}

// isAssertion is true of a library's function that takes b first, and of the package's own if that only compares.
func (s scope) isAssertion(call *ast.CallExpr) bool {
	if len(call.Args) == 0 || !isSame(call.Args[0], s.b) {
		return false
	}
	candidates, isImported := s.resolve(call.Fun)
	if isImported {
		return true
	}
	for _, candidate := range candidates {
		if contain(candidate.declaration.Body, doesMoreThanCheck) {
			return false
		}
	}
	return len(candidates) > 0
}

func doesMoreThanCheck(node ast.Node) bool {
	call, ok := node.(*ast.CallExpr)
	return takesTime(node) || ok && !checkingCall.MatchString(calleeName(call)) && !constantCall.MatchString(calleeName(call))
}

// mayMeet is true where RunParallel's goroutines can wait for each other in Next: none holds what another needs.
func (s scope) mayMeet(call *ast.CallExpr) bool {
	if len(call.Args) != 1 {
		return false
	}
	function, ok := call.Args[0].(*ast.FuncLit)
	if !ok || s.usesIn(function)&readsN != 0 {
		return false
	}
	for index, statement := range function.Body.List {
		if loop, ok := statement.(*ast.ForStmt); ok && loop.Cond != nil {
			if next, ok := loop.Cond.(*ast.CallExpr); ok && calleeName(next) == "Next" {
				return s.isUntimed(function.Body.List[index+1:])
			}
		}
		if contain(statement, mayBlock) {
			return false
		}
	}
	return false
}
