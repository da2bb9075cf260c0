// The builder compiles, links and lists a repository's benchmarks. It runs in the sandbox, at the root of the checkout,
// and answers on descriptor 4.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
)

// job is what the harness asks for.
type job struct {
	// Runner is the folder of the files that join package testing, and Output the one for all that is made.
	Runner, Output string
	// Paths are test files, with benchmarks or without. A job has those or a snippet.
	Paths     []string
	Snippet   string
	IsSnippet bool
	// KeepsCaches says that Go's caches lie in the checkout, so what is compiled now needn't be again.
	KeepsCaches bool
}

// failure is an error in the user's terms.
type failure struct {
	Message string `json:"message"`
	Excerpt string `json:"excerpt"`
}

func (f *failure) Error() string { return f.Message + "\n" + f.Excerpt }

func failureOf(err error) *failure {
	var known *failure
	if err == nil || errors.As(err, &known) {
		return known
	}
	return &failure{"The benchmarks could not be compiled.", err.Error()}
}

var channel = os.NewFile(4, "answers")

func answer(value any) error { return json.NewEncoder(channel).Encode(value) }

func readJSON(path string, value any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}

func writeJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

func run(command string, args []string) error {
	if command == "toolexec" {
		return runTool(args[0], args[1:])
	}
	syscall.CloseOnExec(3)
	syscall.CloseOnExec(4)
	switch command {
	case "link":
		seed, _ := strconv.ParseInt(args[1], 10, 64)
		return linkAgain(args[0], seed, args[2])
	case "list":
		return list(args[0], args[1:])
	}
	var asked job
	if err := readJSON(args[0], &asked); err != nil {
		return err
	}
	if command == "fetch" {
		isComplete, err := fetch(asked)
		return answer(map[string]any{"isComplete": isComplete, "failure": failureOf(err)})
	}
	if asked.IsSnippet {
		return answer([]compiledFile{compileSnippet(asked)})
	}
	return answer(compileFiles(asked))
}

func main() {
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
