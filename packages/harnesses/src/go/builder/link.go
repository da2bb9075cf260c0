package main

import (
	"fmt"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Functions start on cache lines, so that no change elsewhere can move a loop across one.
const cacheLine = 64

// link is a call of Go's linker, as the go command made it.
type link struct {
	Command, Env []string
	Dir, Version string
}

// runTool stands between the go command and its tools. It notes the link, and lays out the first executable.
func runTool(output string, command []string) error {
	if filepath.Base(command[0]) != "link" || contains(command, "-V=full") {
		path, err := exec.LookPath(command[0])
		if err != nil {
			return err
		}
		return syscall.Exec(path, command, os.Environ())
	}
	dir, _ := os.Getwd()
	noted := link{command, os.Environ(), dir, os.Getenv("PERFBOT_GO_VERSION")}
	if err := writeJSON(filepath.Join(output, "link.json"), noted); err != nil {
		return err
	}
	return noted.run(0, *noted.flag("-o"))
}

func linkAgain(output string, seed int64, executable string) error {
	var noted link
	if err := readJSON(filepath.Join(output, "link.json"), &noted); err != nil {
		return err
	}
	return noted.run(seed, executable)
}

// flag points at a flag's value.
func (l link) flag(name string) *string {
	for i, word := range l.Command[:len(l.Command)-1] {
		if word == name {
			return &l.Command[i+1]
		}
	}
	return new(string)
}

// run keeps the functions in their usual order for the seed 0.
func (l link) run(seed int64, executable string) error {
	*l.flag("-o") = executable
	// DWARF is slow to write, and nothing reads it.
	flags := []string{"-w"}
	if release(l.Version) >= release("1.25") {
		flags = append(flags, "-funcalign="+strconv.Itoa(cacheLine), fmt.Sprint("-randlayout=", seed))
	} else {
		dir, err := os.MkdirTemp("", "layout")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		if err := spacePackages(l.flag("-importcfg"), dir, seed); err != nil {
			return err
		}
	}
	linker := exec.Command(l.Command[0], append(flags, l.Command[1:]...)...)
	linker.Dir, linker.Env = l.Dir, l.Env
	linker.Stdout, linker.Stderr = os.Stdout, os.Stderr
	return linker.Run()
}

// spacePackages points the linker's list of packages at copies in dir.
func spacePackages(importcfg *string, dir string, seed int64) error {
	text, err := os.ReadFile(*importcfg)
	if err != nil {
		return err
	}
	const mostLines = 8
	random := rand.New(rand.NewSource(seed))
	gap := func() uint32 {
		if seed == 0 {
			return 0
		}
		return uint32(cacheLine * random.Intn(mostLines))
	}
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		name, path, _ := strings.Cut(line, "=")
		if !strings.HasPrefix(name, "packagefile ") {
			continue
		}
		archive, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		spaceFunctions(archive, gap)
		spaced := filepath.Join(dir, strconv.Itoa(i)+".a")
		if err := os.WriteFile(spaced, archive, 0o644); err != nil {
			return err
		}
		lines[i] = name + "=" + spaced
	}
	*importcfg = filepath.Join(dir, "importcfg")
	return os.WriteFile(*importcfg, []byte(strings.Join(lines, "\n")), 0o644)
}
