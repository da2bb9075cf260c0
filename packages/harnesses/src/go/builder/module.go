package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// module runs the go command as one of the repository's modules needs it. Folders are relative to the checkout.
type module struct {
	dir       string
	goCommand string
	env       []string
	settings  struct{ GOROOT, GOVERSION, GOMODCACHE, GOFLAGS, CC string }
	// The go.work that uses it, if any.
	workspace string
}

var modules = map[string]*module{}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func absolute(path string) string {
	full, _ := filepath.Abs(path)
	return full
}

// nearest is the folder at or above dir that has the file, or "".
func nearest(dir, name string) string {
	for ; !exists(filepath.Join(dir, name)); dir = filepath.Dir(dir) {
		if dir == "." {
			return ""
		}
	}
	return dir
}

func moduleOf(packageDir string) (*module, error) {
	dir := nearest(packageDir, "go.mod")
	if dir == "" {
		dir = "."
		if err := writeMissingModule(); err != nil {
			return nil, err
		}
	}
	if known := modules[dir]; known != nil {
		return known, nil
	}
	m := &module{dir: dir, goCommand: "go", env: append(os.Environ(), "GOWORK=off")}
	m.joinWorkspace()
	if err := m.chooseToolchain(); err != nil {
		return nil, err
	}
	modules[dir] = m
	return m, nil
}

// run gives standard output, and standard error as the error.
func (m *module) run(dir string, args ...string) ([]byte, error) {
	var complaints bytes.Buffer
	command := exec.Command(m.goCommand, args...)
	command.Dir, command.Stderr = dir, &complaints
	command.Env = append(m.env[:len(m.env):len(m.env)], "PWD="+absolute(dir))
	output, err := command.Output()
	if err != nil {
		text := strings.TrimSpace(complaints.String())
		if text == "" {
			text = err.Error()
		}
		return output, &failure{"The package doesn't compile.", text}
	}
	return output, nil
}

// joinWorkspace leaves a module that go.work doesn't use on its own, where Go would refuse to build it.
func (m *module) joinWorkspace() {
	dir := nearest(m.dir, "go.work")
	if dir == "" {
		return
	}
	path := filepath.Join(dir, "go.work")
	text, _ := os.ReadFile(path)
	for _, use := range regexp.MustCompile(`(?m)^\s*(?:use\s*\(?\s*)?"?([^\s"()]+)"?\s*\)?\s*(?://.*)?$`).FindAllSubmatch(text, -1) {
		if filepath.Join(dir, string(use[1])) == m.dir {
			m.workspace, m.env = path, append(m.env, "GOWORK="+absolute(path))
		}
	}
}

// chooseToolchain lets Go fetch a newer release if it must and may, and then holds to that one.
func (m *module) chooseToolchain() error {
	output, err := m.run(m.dir, "env", "-json", "GOROOT", "GOVERSION", "GOMODCACHE", "GOFLAGS", "CC")
	if err != nil {
		local, _ := m.run("/", "env", "GOVERSION")
		if len(local) == 0 {
			m.env = append(m.env, "GOTOOLCHAIN=local")
			local, _ = m.run("/", "env", "GOVERSION")
		}
		m.settings.GOVERSION = strings.TrimSpace(string(local))
		return m.explain(err)
	}
	if err := json.Unmarshal(output, &m.settings); err != nil {
		return err
	}
	settings := &m.settings
	if strings.HasPrefix(settings.GOROOT, settings.GOMODCACHE+"/") {
		// Go refuses an overlay of a file in the module cache, where a fetched toolchain lies.
		link := filepath.Join(os.TempDir(), "perfbot-"+filepath.Base(settings.GOROOT))
		if err := os.Symlink(settings.GOROOT, link); err != nil && !os.IsExist(err) {
			return err
		}
		settings.GOROOT = link
	}
	if own := filepath.Join(settings.GOROOT, "bin", "go"); exists(own) {
		m.goCommand, m.env = own, append(m.env, "GOROOT="+settings.GOROOT, "GOTOOLCHAIN=local")
	}
	// Some builds of Go name a C compiler that doesn't come with them, and then can't even compile package net.
	if words := strings.Fields(settings.CC); len(words) > 0 && !isProgram(words[0]) && os.Getenv("CC") == "" {
		if isProgram("cc") {
			m.env = append(m.env, "CC=cc", "CXX=c++")
		} else {
			m.env = append(m.env, "CGO_ENABLED=0")
		}
	}
	return nil
}

func isProgram(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// release makes one number of a version: 1.22.3 is 22003.
func release(version string) int {
	parts := regexp.MustCompile(`1\.(\d+)(?:\.(\d+))?`).FindStringSubmatch(version)
	if parts == nil {
		return 0
	}
	minor, _ := strconv.Atoi(parts[1])
	patch, _ := strconv.Atoi(parts[2])
	return 1000*minor + patch
}

// directive gives the first word after a keyword in go.mod or go.work.
func directive(path, keyword string) string {
	text, _ := os.ReadFile(path)
	if found := regexp.MustCompile(`(?m)^\s*` + keyword + `\s+"?([^\s"]+)`).FindSubmatch(text); found != nil {
		return string(found[1])
	}
	return ""
}

var fetchFault = regexp.MustCompile(`GOPROXY=off|: (Get "|reading )https?://|unrecognized import path`)

// explain names the cause of a failure. A toolchain that is too old speaks only of what it doesn't know.
func (m *module) explain(err error) error {
	have := strings.TrimPrefix(m.settings.GOVERSION, "go")
	for _, keyword := range []string{"go", "toolchain"} {
		for _, path := range []string{filepath.Join(m.dir, "go.mod"), m.workspace} {
			wanted := strings.TrimPrefix(directive(path, keyword), "go")
			if release(wanted) > release(have) && (keyword == "go" || strings.Contains(err.Error(), "toolchain")) {
				const text = "%s needs Go %s, but this is Go %s, and no newer one could be fetched. Put a newer Go on the path, or set the suite's image to one that has it."
				return &failure{fmt.Sprintf(text, path, wanted, have), failureOf(err).Excerpt}
			}
		}
	}
	if fetchFault.MatchString(err.Error()) {
		return &failure{unfetched, failureOf(err).Excerpt}
	}
	return err
}
