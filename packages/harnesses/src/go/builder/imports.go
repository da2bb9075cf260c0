package main

import (
	"path/filepath"
	"strings"
)

// importOf finds the package that name.member means: the repository's, or else a standard one, or else a dependency.
func (p *testPackage) importOf(name, member string, own []*ownPackage) string {
	for _, one := range own {
		if one.name == name && one.declares[member] {
			return one.importPath
		}
	}
	if path := p.standardImportOf(name, member); path != "" {
		return path
	}
	dependencies, _ := p.list("-deps", ".")
	for _, one := range dependencies {
		if one.Name == name && !one.Standard && one.DepOnly && declares(one.Dir, member) {
			return one.ImportPath
		}
	}
	return ""
}

// standardImportOf takes the shortest path, so that rand.Int is that of math/rand.
func (p *testPackage) standardImportOf(name, member string) (best string) {
	root := filepath.Join(p.settings.GOROOT, "src")
	for _, above := range []string{"", "*", "*/*"} {
		dirs, _ := filepath.Glob(filepath.Join(root, above, name))
		for _, dir := range dirs {
			path, _ := filepath.Rel(root, dir)
			isPrivate := strings.HasPrefix(path, "cmd/") || strings.Contains(path, "internal/") || strings.Contains(path, "testdata/")
			if !isPrivate && (best == "" || len(path) < len(best)) && declares(dir, member) {
				best = path
			}
		}
	}
	return best
}

func declares(dir, member string) bool {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		for _, declaration := range readSource(path).syntax.Decls {
			if contains(namesOf(declaration), member) {
				return true
			}
		}
	}
	return false
}
