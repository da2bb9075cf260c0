package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// compiledFile is the answer for a file that has benchmarks.
type compiledFile struct {
	Path    string   `json:"path"`
	Failure *failure `json:"failure"`
	// The folder of its executable.
	Output  string `json:"output"`
	Version string `json:"version"`
	// Its benchmark functions, and those of them that can neither skip nor have sub-benchmarks.
	Names []string `json:"names"`
	Plain []string `json:"plain"`
	// The executable is a stock one.
	IsUnsliced bool `json:"isUnsliced"`
	IsExcluded bool `json:"isExcluded"`
}

func compileFiles(asked job) []compiledFile {
	compiled := []compiledFile{}
	for _, dir := range benchmarkFolders(asked.Paths) {
		var p *testPackage
		m, err := moduleOf(dir)
		if err == nil {
			if p, err = loadPackage(asked, m, dir); err != nil {
				err = newPackage(asked, m, dir).inUsersTerms(*failureOf(err))
			}
		}
		var result built
		if err == nil && p.hasChosenFile() {
			result, err = p.compile(true)
		}
		for _, path := range asked.Paths {
			if filepath.Dir(path) != dir || !hasBenchmarks(path) {
				continue
			}
			if p != nil && contains(p.excluded, filepath.Base(path)) {
				compiled = append(compiled, compiledFile{Path: path, IsExcluded: true})
			} else if err != nil {
				compiled = append(compiled, compiledFile{Path: path, Failure: failureOf(err)})
			} else if file := p.file(filepath.Base(path)); file != nil && (file.isBroken || len(file.benchmarks()) > 0) {
				compiled = append(compiled, p.describe(file, result))
			}
		}
	}
	return compiled
}

func (p *testPackage) hasChosenFile() bool {
	for _, file := range p.files {
		if contains(p.asked.Paths, file.path) && benchmarkSign.Match(file.text) {
			return true
		}
	}
	return false
}

func (p *testPackage) file(name string) *sourceFile {
	for _, file := range p.files {
		if filepath.Base(file.path) == name {
			return file
		}
	}
	return nil
}

type built struct {
	helpers    *helpers
	isUnsliced bool
	// Why each broken file is.
	faults map[*sourceFile]error
}

func (p *testPackage) describe(file *sourceFile, result built) compiledFile {
	if file.isBroken {
		reason := *failureOf(result.faults[file])
		reason.Message = strings.Replace(reason.Message, "The package", "The file", 1)
		return compiledFile{Path: file.path, Failure: &reason}
	}
	described := compiledFile{Path: file.path, Output: p.output, Version: p.settings.GOVERSION, IsUnsliced: result.isUnsliced}
	for _, function := range file.benchmarks() {
		described.Names = append(described.Names, function.Name.Name)
		if function.Body != nil && result.helpers.usesOf(helper{file, function})&(runsSubs|skips) == 0 {
			described.Plain = append(described.Plain, function.Name.Name)
		}
	}
	return described
}

func (p *testPackage) markLoops() *helpers {
	files := append([]*sourceFile{}, p.files...)
	for _, path := range p.helperFiles {
		files = append(files, readSource(path))
	}
	h := newHelpers(files)
	for _, file := range p.files {
		if file.syntaxError == nil {
			h.mark(file)
		}
	}
	return h
}

// compileAhead fills Go's cache. What fails will fail again, and be reported then.
func (p *testPackage) compileAhead(args ...string) {
	p.markLoops()
	if flag, err := p.writeOverlay(true); err == nil {
		p.list(append([]string{flag, "-deps", "-export"}, args...)...)
	}
}

var inTesting = regexp.MustCompile(`(?m)^# testing$`)

// compile makes the executable. With mayCut, it goes on without the declarations of tests that don't compile.
func (p *testPackage) compile(mayCut bool) (built, error) {
	const mostTries = 30
	result, complaints := built{helpers: p.markLoops(), faults: map[*sourceFile]error{}}, ""
	for try := 1; ; try++ {
		err := p.goTest(!result.isUnsliced, try > 1)
		if err == nil {
			return result, nil
		}
		fmt.Fprintln(os.Stderr, err)
		if !result.isUnsliced && (errors.Is(err, errUnknownTesting) || inTesting.MatchString(err.Error())) {
			result.isUnsliced = true
			continue
		}
		// The earlier complaints may be the causes of these.
		latest := failureOf(err)
		complaints = strings.TrimSpace(latest.Excerpt + "\n" + complaints)
		reason := p.inUsersTerms(failure{latest.Message, complaints})
		if !mayCut || try == mostTries || !p.cutFaults(latest.Excerpt) {
			return result, reason
		}
		for _, file := range p.files {
			if file.isBroken && result.faults[file] == nil {
				result.faults[file] = reason
			}
		}
	}
}

func (p *testPackage) goTest(isSliced, wantsAllErrors bool) error {
	flag, err := p.writeOverlay(isSliced)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	output := absolute(p.output)
	executable := filepath.Join(output, "test")
	// Go would not link one that is up to date, and the link must be seen.
	os.Remove(executable)
	// With -work the compiled packages stay, for linking again.
	args := append([]string{"test", "-c", "-vet=off", "-work", flag, "-o", executable}, p.flags()...)
	if isSliced {
		args = append(args, fmt.Sprintf(`-toolexec="%s" toolexec "%s"`, self, output))
	}
	if wantsAllErrors && !strings.Contains(p.settings.GOFLAGS, "gcflags") {
		args = append(args, "-gcflags=-e")
	}
	inOutput := *p.module
	inOutput.env = append([]string{"GOTMPDIR=" + output, "PERFBOT_GO_VERSION=" + p.settings.GOVERSION}, p.env...)
	_, err = inOutput.run(p.dir, append(args, ".")...)
	return err
}

var (
	noise   = regexp.MustCompile(`(?m)^(WORK=.*|# .*|FAIL\s.*)\n?`)
	ownFile = regexp.MustCompile(`(?m)^(\s*)(?:\./|\S*/overlay/)?([^\s/:]+\.go:\d)`)
)

func (p *testPackage) inUsersTerms(reason failure) error {
	dir := strings.ReplaceAll(strings.TrimPrefix(p.dir+"/", "./"), "$", "$$")
	reason.Excerpt = ownFile.ReplaceAllString(noise.ReplaceAllString(reason.Excerpt, ""), "${1}"+dir+"${2}")
	if strings.Contains(reason.Excerpt, "GOPROXY=off") {
		earlier, _ := os.ReadFile(fetchErrors(p.asked))
		reason.Excerpt = strings.TrimSpace(reason.Excerpt + "\n" + string(earlier))
	}
	return p.explain(&reason)
}
