package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// testPackage is a folder's package with its tests, which make one executable.
type testPackage struct {
	*module
	asked job
	dir   string
	// Where its executable and all that goes into that are written.
	output string
	tags   []string
	files  []*sourceFile
	// The names of test files that build constraints leave out.
	excluded []string
	// The names of test files that the compiler is not to see.
	hidden []string
	// The sources that may have helpers for benchmarks.
	helperFiles []string
	// Why imports could not be found.
	missing []string
}

var (
	benchmarkSign = regexp.MustCompile(`(?m)^func\s+Benchmark\w*\s*\(`)
	constraint    = regexp.MustCompile(`(?m)^//(?:go:build| \+build) (.*)`)
	benchmarkTag  = regexp.MustCompile(`(?i)(?:^|[\s(|&,])(\w*(?:bench|perf)\w*)`)
	givenTags     = regexp.MustCompile(`(?:^|\s)--?tags=(\S*)`)
)

func hasBenchmarks(path string) bool {
	text, _ := os.ReadFile(path)
	return benchmarkSign.Match(text)
}

func benchmarkFolders(paths []string) (dirs []string) {
	seen := map[string]bool{}
	for _, path := range paths {
		if dir := filepath.Dir(path); !seen[dir] && hasBenchmarks(path) {
			seen[dir], dirs = true, append(dirs, dir)
		}
	}
	return dirs
}

func newPackage(asked job, m *module, dir string) *testPackage {
	output := filepath.Join(asked.Output, fmt.Sprintf("%.6x", sha256.Sum256([]byte(dir))))
	p := &testPackage{module: m, asked: asked, dir: dir, output: output}
	if given := givenTags.FindStringSubmatch(m.settings.GOFLAGS); given != nil {
		p.tags = strings.Split(given[1], ",")
	}
	return p
}

// addBenchmarkTags sets the tags, such as `benchmark`, whose only purpose is to keep benchmarks out of other builds.
func (p *testPackage) addBenchmarkTags() {
	for _, path := range p.asked.Paths {
		if filepath.Dir(path) != p.dir || !hasBenchmarks(path) {
			continue
		}
		text, _ := os.ReadFile(path)
		if line := constraint.FindSubmatch(text); line != nil {
			for _, tag := range benchmarkTag.FindAllSubmatch(line[1], -1) {
				p.tags = append(p.tags, string(tag[1]))
			}
		}
	}
}

func (p *testPackage) flags() []string {
	return []string{"-buildvcs=false", "-tags=" + strings.Join(p.tags, ",")}
}

type listedPackage struct {
	Name, Dir, ImportPath, ForTest                              string
	Standard, DepOnly                                           bool
	GoFiles, TestGoFiles, XTestGoFiles, IgnoredGoFiles, Imports []string
	Error                                                       *struct{ Err string }
}

func (p *testPackage) list(args ...string) (all []listedPackage, err error) {
	const fields = "-json=Name,Dir,ImportPath,ForTest,Standard,DepOnly,GoFiles,TestGoFiles,XTestGoFiles,IgnoredGoFiles,Imports,Error"
	output, err := p.run(p.dir, append(append([]string{"list", "-e", fields}, p.flags()...), args...)...)
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		var one listedPackage
		err = decoder.Decode(&one)
		all = append(all, one)
	}
	return all, err
}

func loadPackage(asked job, m *module, dir string) (*testPackage, error) {
	p := newPackage(asked, m, dir)
	p.addBenchmarkTags()
	all, err := p.list("-deps", "-test", ".")
	if err != nil {
		// A test file that doesn't parse can keep Go from listing the tests' imports.
		if all, _ = p.list("-deps", "."); len(all) == 0 {
			return nil, err
		}
	}
	for _, one := range all {
		isOwn := !one.DepOnly && one.ForTest == "" && one.Name+one.Dir != "" && !strings.HasSuffix(one.ImportPath, ".test")
		if one.Error != nil && one.Dir == "" && one.DepOnly {
			p.missing = append(p.missing, one.Error.Err)
		}
		// A helper that imports the package under test is listed only as compiled for that test.
		if !one.Standard && (isOwn || one.DepOnly && contains(one.Imports, "testing")) {
			for _, name := range one.GoFiles {
				p.helperFiles = append(p.helperFiles, filepath.Join(one.Dir, name))
			}
		}
		if !isOwn {
			continue
		}
		for _, name := range append(one.TestGoFiles, one.XTestGoFiles...) {
			p.files = append(p.files, readSource(filepath.Join(dir, name)))
		}
		for _, name := range one.IgnoredGoFiles {
			if strings.HasSuffix(name, "_test.go") && hasBenchmarks(filepath.Join(dir, name)) {
				p.excluded = append(p.excluded, name)
			}
		}
	}
	return p, nil
}

func contains(all []string, wanted string) bool {
	for _, one := range all {
		if one == wanted {
			return true
		}
	}
	return false
}
