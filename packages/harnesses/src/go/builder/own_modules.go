package main

import (
	"encoding/json"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// walkSources visits the files that `./...` would see, in every module.
func walkSources(visit func(path string)) {
	filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return nil
		}
		name := entry.Name()
		isIgnored := name[0] == '.' || name[0] == '_' || name == "vendor" || name == "testdata" || name == "node_modules"
		if entry.IsDir() && isIgnored {
			return filepath.SkipDir
		}
		if !entry.IsDir() && !isIgnored {
			visit(path)
		}
		return nil
	})
}

// writeMissingModule makes a module of a repository that is older than those. Its path shows in how it imports itself.
func writeMissingModule() error {
	votes, best := map[string]int{}, "repository"
	walkSources(func(source string) {
		if !strings.HasSuffix(source, ".go") {
			return
		}
		file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.ImportsOnly)
		if err != nil {
			return
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if root := rootOfImport(imported, source, file.Name.Name); root != "" {
				if votes[root]++; votes[root] > votes[best] {
					best = root
				}
			}
		}
	})
	// The loop variables of such code are shared, but a snippet in a repository with no Go may use all that its release has.
	version := "1.18"
	if len(votes) == 0 && !hasSources() {
		output, _ := (&module{goCommand: "go", env: os.Environ()}).run("/", "env", "GOVERSION")
		version = "1." + strconv.Itoa(release(string(output))/1000)
	}
	return os.WriteFile("go.mod", []byte("module "+best+"\n\ngo "+version+"\n"), 0o644)
}

func hasSources() (found bool) {
	walkSources(func(path string) {
		found = found || strings.HasSuffix(path, ".go") && nearest(filepath.Dir(path), "go.mod") == ""
	})
	return found
}

// rootOfImport is the module's path if the import is of this repository, or else "".
func rootOfImport(imported, source, packageName string) string {
	parts := strings.Split(imported, "/")
	if !strings.Contains(parts[0], ".") {
		return ""
	}
	for i := 2; i < len(parts); i++ {
		if sources, _ := filepath.Glob(filepath.Join(path.Join(parts[i:]...), "*.go")); len(sources) > 0 {
			return path.Join(parts[:i]...)
		}
	}
	own := strings.TrimSuffix(packageName, "_test")
	if filepath.Dir(source) == "." && own != packageName && strings.Contains(path.Base(imported), own) {
		return imported
	}
	return ""
}

// useOwnModules points a nested module at the checkout's code. It may require a published release of the module around
// it or beside it, and both sides would then measure that.
func (m *module) useOwnModules() error {
	if m.dir == "." || m.workspace != "" || exists(filepath.Join(m.dir, "vendor")) {
		return nil
	}
	output, err := m.run(m.dir, "mod", "edit", "-json")
	var file struct {
		Require []struct{ Path string }
		Replace []struct {
			Old struct{ Path string }
			New struct{ Version string }
		}
	}
	if err != nil || json.Unmarshal(output, &file) != nil {
		return err
	}
	published := map[string]bool{}
	for _, required := range file.Require {
		published[required.Path] = true
	}
	for _, replaced := range file.Replace {
		published[replaced.Old.Path] = replaced.New.Version != ""
	}
	var replacements []string
	walkSources(func(path string) {
		if filepath.Base(path) == "go.mod" && published[directive(path, "module")] {
			relative, _ := filepath.Rel(m.dir, filepath.Dir(path))
			replacements = append(replacements, "-replace="+directive(path, "module")+"=./"+relative)
		}
	})
	if len(replacements) == 0 {
		return nil
	}
	if _, err := m.run(m.dir, append([]string{"mod", "edit"}, replacements...)...); err != nil {
		return err
	}
	// The checkout's code may need other versions than the release did.
	_, err = m.run(m.dir, "list", "-e", "-mod=mod", "-buildvcs=false", "-deps", "-test", "./...")
	return err
}
