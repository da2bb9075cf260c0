package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const unfetched = "A module that the benchmarks import could not be fetched. Set GOPROXY or PERFBOT_GO_PROXY to a proxy that has it, or commit a vendor folder."

// fetchErrors keeps why a module could not be fetched for the compiler, which has no network and could only say that.
func fetchErrors(asked job) string { return filepath.Join(filepath.Dir(asked.Output), "fetch-errors") }

// fetch gets the modules that the benchmarks need. It fails only if none of them can be compiled for want of those, or of
// a toolchain, since such a build must not be cached.
func fetch(asked job) (isComplete bool, err error) {
	if asked.IsSnippet {
		return fetchForSnippets(asked), nil
	}
	var problems []string
	var first error
	isAnyUsable := false
	for _, dir := range benchmarkFolders(asked.Paths) {
		err := fetchPackage(asked, dir)
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			problems = append(problems, failureOf(err).Excerpt)
		}
		if first == nil {
			first = err
		}
		isAnyUsable = isAnyUsable || err == nil
	}
	if !isAnyUsable && first != nil {
		// Only tests may need what is missing.
		for _, file := range compileFiles(asked) {
			isAnyUsable = isAnyUsable || file.Failure == nil
		}
		if !isAnyUsable {
			return false, first
		}
	}
	return first == nil, os.WriteFile(fetchErrors(asked), []byte(strings.Join(problems, "\n")), 0o644)
}

func fetchPackage(asked job, dir string) error {
	m, err := moduleOf(dir)
	if err != nil {
		return err
	}
	if err := m.useOwnModules(); err != nil {
		return m.explain(err)
	}
	p, err := loadPackage(asked, m, dir)
	if err != nil {
		return m.explain(err)
	}
	if len(p.excluded) > 0 {
		// A suite's own build tags aren't known here, and may bring in other modules.
		m.run(m.dir, "mod", "download")
	}
	if len(p.missing) > 0 {
		return m.explain(&failure{unfetched, strings.Join(p.missing, "\n")})
	}
	if asked.KeepsCaches {
		p.compileAhead("-test", ".")
	}
	return nil
}

// fetchForSnippets can't know what will be imported, so whatever fails is left for the compiler to report.
func fetchForSnippets(asked job) (isComplete bool) {
	const mostModules = 20
	isComplete = true
	dirs := []string{"."}
	walkSources(func(path string) {
		if filepath.Base(path) == "go.mod" && path != "go.mod" && len(dirs) < mostModules {
			dirs = append(dirs, filepath.Dir(path))
		}
	})
	for _, dir := range dirs {
		m, err := moduleOf(dir)
		if err == nil {
			if asked.KeepsCaches && dir == "." {
				newPackage(asked, m, dir).compileAhead("testing/internal/testdeps", ".")
			}
			_, err = m.run(dir, "list", "-buildvcs=false", "-deps", "./...")
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			isComplete = false
		}
	}
	return isComplete
}
