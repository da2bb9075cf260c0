package main

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// hook is a change to the toolchain's own testing/benchmark.go, from some release on.
type hook struct {
	since                int
	pattern, replacement string
}

func renaming(since int, receiver, method string) hook {
	stock := "stock" + strings.ToUpper(method[:1]) + method[1:]
	return hook{since, `(?m)^(func \(\w+ \*` + receiver + `\) )` + method + `\(`, "${1}" + stock + "("}
}

var hooks = []hook{
	{0, `(?m)^type B struct \{`, "$0 perfbot perfbotCall;"},
	{0, `(?m)^type PB struct \{`, "$0 perfbot *perfbotWorkers;"},
	{0, `(?s)(\nfunc \(b \*B\) runN\(.*?\n\t)runtime\.GC\(\)`, "${1}b.perfbotPrepare()"},
	renaming(0, "B", "run1"),
	renaming(0, "B", "StartTimer"),
	renaming(0, "B", "StopTimer"),
	renaming(0, "B", "ResetTimer"),
	renaming(0, "B", "RunParallel"),
	renaming(0, "PB", "Next"),
	renaming(release("1.20"), "B", "Elapsed"),
	renaming(release("1.24"), "B", "Loop"),
}

// overlay maps the paths that Go asks for to the files that it reads instead. An empty one hides a file.
type overlay struct {
	Replace map[string]string
	dir     string
}

func (o *overlay) put(path, name string, text []byte) error {
	o.Replace[absolute(path)] = filepath.Join(o.dir, name)
	return os.WriteFile(filepath.Join(o.dir, name), text, 0o644)
}

func (o *overlay) addRunner(m *module, runner string) error {
	testing := filepath.Join(m.settings.GOROOT, "src", "testing")
	text, err := os.ReadFile(filepath.Join(testing, "benchmark.go"))
	if err != nil {
		return err
	}
	for _, one := range hooks {
		if release(m.settings.GOVERSION) < one.since {
			continue
		}
		pattern := regexp.MustCompile(one.pattern)
		if !pattern.Match(text) {
			return errUnknownTesting
		}
		text = pattern.ReplaceAll(text, []byte(one.replacement))
	}
	entries, err := os.ReadDir(runner)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		o.Replace[filepath.Join(testing, "perfbot_"+entry.Name())] = filepath.Join(runner, entry.Name())
	}
	return o.put(filepath.Join(testing, "benchmark.go"), "benchmark.go", text)
}

var errUnknownTesting = errors.New("package testing is not as perfbot knows it")

// writeOverlay gives the flag for the go command.
func (p *testPackage) writeOverlay(isSliced bool) (string, error) {
	o := overlay{map[string]string{}, absolute(filepath.Join(p.output, "overlay"))}
	if err := os.MkdirAll(o.dir, 0o755); err != nil {
		return "", err
	}
	if isSliced {
		if err := o.addRunner(p.module, p.asked.Runner); err != nil {
			return "", err
		}
	}
	for _, file := range p.files {
		if err := o.put(file.path, filepath.Base(file.path), file.edited(isSliced)); err != nil {
			return "", err
		}
	}
	for _, name := range p.hidden {
		o.Replace[absolute(filepath.Join(p.dir, name))] = ""
	}
	path := filepath.Join(o.dir, "overlay.json")
	return "-overlay=" + path, writeJSON(path, o)
}
