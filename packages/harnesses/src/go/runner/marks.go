// The methods that the builder's rewrite.go puts in the benchmarks' own functions.

package testing

import "runtime"

// perfbotCall is the state of one call of the selected benchmark's function. It is zero for any other benchmark.
type perfbotCall struct {
	// Of B.Loop.
	done, limit uint64
	isLoopDone  bool
	// Nothing has read b.N yet. A mark can vouch for that only if its callers' marks did, as the stack's depth shows.
	isInSetUp bool
	depth     int
	// No caller does timed work after the call that has led here.
	isLast bool
	// Its loop waits for one slice after another.
	waits bool
	// It reports metrics as it ends, and so must end after each slice.
	hasMetrics bool
}

//go:noinline
func perfbotDepth() int {
	var frames [64]uintptr
	return runtime.Callers(0, frames[:])
}

func (b *B) perfbotMayWait() bool {
	return b == perfbot.b && !perfbot.isRepeated && !b.perfbot.hasMetrics
}

// perfbotEndSetUp forgets the time so far: the stock harness spreads it over a second of calls, and a slice could not.
// It says whether the marked function is the last to do timed work.
func (b *B) perfbotEndSetUp(goesDeeper bool) bool {
	// This method and the mark lie below the marked function, which is as deep as perfbotPrepare was.
	const ownFrames = 2
	// A helper may be given no b.
	if b == nil || !b.perfbot.isInSetUp {
		return false
	}
	call := &b.perfbot
	isVouchedFor := perfbotDepth()-ownFrames == call.depth
	call.isInSetUp = isVouchedFor && goesDeeper
	call.depth++
	if isVouchedFor {
		perfbot.timer.clear(b)
	}
	return isVouchedFor && call.isLast
}

// PerfbotMetrics begins a function that reports metrics.
func (b *B) PerfbotMetrics() {
	if b != nil {
		b.perfbot.hasMetrics = true
	}
}

// PerfbotCall comes before the first statement that may read b.N, where that hands b to a helper.
func (b *B) PerfbotCall(isLast bool) bool {
	wasLast := b.perfbotEndSetUp(true)
	if b != nil && b.perfbot.isInSetUp {
		b.perfbot.isLast = wasLast && isLast
	}
	return wasLast
}

// PerfbotWork comes before any other first statement that may read b.N. With mayWait, that is a loop which can wait.
func (b *B) PerfbotWork(mayWait bool) bool {
	isLast := b.perfbotEndSetUp(false)
	if isLast && mayWait {
		b.perfbot.waits = b.perfbotMayWait()
	}
	return isLast
}

// PerfbotCleanUp is deferred at a mark, so that what the set-up has deferred is not timed.
func (b *B) PerfbotCleanUp(isLast bool) {
	if isLast {
		b.StopTimer()
	}
}

// PerfbotFirst gives a classic loop its first index.
func (b *B) PerfbotFirst() int {
	if !b.perfbot.waits {
		return 0
	}
	b.N = 0
	return b.PerfbotNext()
}

// PerfbotNext raises b.N by a slice, and gives the index from which the loop goes on, or -1. To the benchmark, all
// slices are one long run.
func (b *B) PerfbotNext() int {
	if b.perfbot.waits {
		if count := perfbot.next(); count > 0 {
			b.N += count
			return b.N - count
		}
	}
	return -1
}
