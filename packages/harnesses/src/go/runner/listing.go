package testing

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// perfbotListing finds sub-benchmarks by calling their parents. It notes each step in a journal, from which another
// process goes on if a benchmark ends this one. The builder's list.go reads it.
type perfbotListing struct {
	journal *os.File
	states  map[string]string
	visits  int
}

var perfbotLister perfbotListing

func (l *perfbotListing) open() {
	text, _ := os.ReadFile(perfbotJournal)
	l.states = map[string]string{}
	for _, line := range strings.Split(string(text), "\n") {
		if fields := strings.Split(line, "\t"); len(fields) > 1 {
			l.states[fields[1]] = fields[0]
		}
	}
	l.journal, _ = os.OpenFile(perfbotJournal, os.O_WRONLY|os.O_APPEND, 0)
}

func (l *perfbotListing) note(state string, b *B) {
	l.states[b.name] = state
	fmt.Fprintf(l.journal, "%s\t%s\t%s\n", state, b.name, strconv.Quote(b.perfbotOutput()))
}

func (l *perfbotListing) visit(b *B) {
	if l.states == nil {
		l.open()
	}
	l.visits++
	switch l.states[b.name] {
	case "plain":
		l.note("leaf", b)
	case "", "started":
		l.note("started", b)
		before := l.visits
		b.perfbotRun(func() { b.runN(1) })
		l.note(perfbotOutcome(b, l.visits > before), b)
	}
}

func perfbotOutcome(b *B, hasSubs bool) string {
	switch {
	case b.Failed() && hasSubs:
		return "failed parent"
	case b.Failed():
		return "failed"
	case b.Skipped():
		return "skipped"
	case hasSubs:
		return "parent"
	}
	return "leaf"
}
