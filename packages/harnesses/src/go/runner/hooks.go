// These files join the standard library's package testing in an overlay. The methods that they replace are still there,
// with "stock" before their names, and serve every benchmark but the selected one.

package testing

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
)

// Both are empty in a process that a benchmark starts, which then behaves as any test binary.
var (
	perfbotFile    = perfbotTakeVariable("PERFBOT_GO_FILE")
	perfbotJournal = perfbotTakeVariable("PERFBOT_GO_JOURNAL")
)

func perfbotTakeVariable(name string) string {
	value := os.Getenv(name)
	os.Unsetenv(name)
	return value
}

func init() {
	if perfbotFile != "" && perfbotJournal == "" {
		for _, descriptor := range []int{perfbotRequests, perfbotAnswers, perfbotToPerf, perfbotFromPerf} {
			syscall.CloseOnExec(descriptor)
		}
	}
}

// run1 is called for every benchmark and sub-benchmark. False keeps the stock harness from measuring it.
func (b *B) run1() bool {
	switch {
	// Those that testing.Benchmark runs have no name.
	case perfbotFile == "" || b.name == "":
		return b.stockRun1()
	case b.level == 1 && b.perfbotFile() != perfbotFile:
	case perfbotJournal != "":
		perfbotLister.visit(b)
	default:
		perfbot.visit(b)
	}
	return false
}

func (b *B) perfbotFile() string {
	function := runtime.FuncForPC(reflect.ValueOf(b.benchFunc).Pointer())
	file, _ := function.FileLine(function.Entry())
	return filepath.Base(file)
}

// perfbotPrepare takes the place of the collection before each call. One before every slice would hide what garbage costs.
func (b *B) perfbotPrepare() {
	if b != perfbot.b || !perfbot.isRepeated {
		runtime.GC()
	}
	if b == perfbot.b {
		b.perfbot = perfbotCall{depth: perfbotDepth(), isInSetUp: true, isLast: true}
	}
}

// perfbotRun gives the work a goroutine, which Fatal and Skip may end, and makes a failure of a panic.
func (b *B) perfbotRun(work func()) {
	go func() {
		defer func() {
			if value := recover(); value != nil {
				b.mu.Lock()
				b.output = append(b.output, fmt.Sprintf("panic: %v\n%s", value, perfbotOwnFrames(debug.Stack()))...)
				b.mu.Unlock()
				b.Fail()
			}
			b.signal <- true
		}()
		work()
	}()
	<-b.signal
}

// perfbotOwnFrames keeps what lies between the panic and the harness.
func perfbotOwnFrames(stack []byte) string {
	text := string(stack)
	if start := strings.Index(text, "\npanic("); start >= 0 {
		lines := strings.SplitN(text[start+1:], "\n", 3)
		text = lines[len(lines)-1]
	}
	own, _, _ := strings.Cut(text, "testing.(*B).runN(")
	return own
}

func (b *B) perfbotOutput() string {
	const most = 4000
	b.mu.RLock()
	defer b.mu.RUnlock()
	output := b.output
	if len(output) > most {
		output = output[len(output)-most:]
	}
	return strings.TrimSpace(string(output))
}
