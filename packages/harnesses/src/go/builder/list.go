package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// listing is the launch protocol's first answer.
type listing struct {
	Type       string      `json:"type"`
	Benchmarks []benchmark `json:"benchmarks"`
	Skipped    []string    `json:"skipped"`
	Faults     []string    `json:"faults"`
	Runtime    []string    `json:"runtime"`
}

type benchmark struct {
	Name string `json:"name"`
}

// list speaks as much of the launch protocol as listing takes. The command launches the file's benchmarks.
func list(described string, command []string) error {
	var file compiledFile
	if err := readJSON(described, &file); err != nil {
		return err
	}
	found := listing{"loaded", []benchmark{}, []string{}, []string{}, []string{"Go " + strings.TrimPrefix(file.Version, "go")}}
	if file.IsUnsliced {
		for _, name := range file.Names {
			found.Benchmarks = append(found.Benchmarks, benchmark{name})
		}
	} else if reason := failureOf(found.launch(file, command)); reason != nil {
		return answer(map[string]string{"type": "failed", "message": reason.Message, "excerpt": reason.Excerpt})
	}
	if err := answer(found); err != nil {
		return err
	}
	if _, err := bufio.NewReader(os.NewFile(3, "requests")).ReadString('\n'); err != nil {
		return nil
	}
	return answer(map[string]any{"type": "finished", "warnings": []string{}})
}

// launch starts the benchmarks again after each one that ends its process. The runner's listing.go keeps the journal.
func (l *listing) launch(file compiledFile, command []string) error {
	journal, err := os.CreateTemp("", "journal")
	if err != nil {
		return err
	}
	defer os.Remove(journal.Name())
	for _, name := range file.Plain {
		fmt.Fprintf(journal, "plain\t%s\n", name)
	}
	for {
		var output bytes.Buffer
		launch := exec.Command(command[0], command[1:]...)
		launch.Env = append(os.Environ(), "PERFBOT_GO_JOURNAL="+journal.Name())
		failed := runInto(launch, &output)
		text, _ := os.ReadFile(journal.Name())
		running, hasBegun := l.read(string(text))
		switch {
		case running != "":
			journal.Seek(0, io.SeekEnd)
			fmt.Fprintf(journal, "failed\t%s\t%s\n", running, strconv.Quote(excerptOf(output.String())))
		case !hasBegun && failed != nil:
			message := fmt.Sprintf("The tests of %s ended before any benchmark, with %v.", filepath.Dir(file.Path), failed)
			return &failure{message, excerptOf(output.String())}
		case !hasBegun:
			// TestMain has chosen to run nothing.
			l.Skipped = append(l.Skipped, file.Names...)
			return nil
		default:
			return nil
		}
	}
}

// runInto collects the output in a file, since a pipe would wait for any server that TestMain leaves running.
func runInto(launch *exec.Cmd, output io.Writer) error {
	file, err := os.CreateTemp("", "output")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	launch.Stdout, launch.Stderr = file, file
	err = launch.Run()
	file.Seek(0, io.SeekStart)
	io.Copy(output, io.LimitReader(file, 1<<20))
	return err
}

func excerptOf(output string) string {
	const most = 4000
	if start := strings.Index(output, "panic: "); start >= 0 && len(output) > most {
		output = output[start:]
	}
	if len(output) > most {
		output = output[:most]
	}
	return strings.TrimSpace(output)
}

// read gives the innermost benchmark that has started and not ended.
func (l *listing) read(journal string) (running string, hasBegun bool) {
	l.Benchmarks, l.Skipped, l.Faults = l.Benchmarks[:0], l.Skipped[:0], l.Faults[:0]
	var open []string
	for _, line := range strings.Split(journal, "\n") {
		fields := strings.Split(line, "\t")
		if len(fields) != 3 {
			continue
		}
		state, name := fields[0], fields[1]
		hasBegun = true
		if state == "started" {
			// A parent starts again with each process.
			for index, one := range open {
				if one == name {
					open = open[:index]
					break
				}
			}
			open = append(open, name)
			continue
		}
		if len(open) > 0 && open[len(open)-1] == name {
			open = open[:len(open)-1]
		}
		if state == "leaf" || state == "failed" {
			l.Benchmarks = append(l.Benchmarks, benchmark{name})
		}
		if state == "skipped" {
			l.Skipped = append(l.Skipped, name)
		}
		if strings.HasPrefix(state, "failed") {
			output, _ := strconv.Unquote(fields[2])
			l.Faults = append(l.Faults, name+" failed.\n"+output)
		}
	}
	if len(open) > 0 {
		running = open[len(open)-1]
	}
	return running, hasBegun
}
