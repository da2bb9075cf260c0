package testing

import (
	"runtime"
	"time"
)

// perfbotReading has the kernel's counters, or how far they rose. run, wait and sleeps are of one thread.
type perfbotReading struct {
	cpu, run, wait, sleeps, othersWait, childFaults int64
}

func (r *perfbotReading) add(other perfbotReading, sign int64) {
	r.cpu += sign * other.cpu
	r.run += sign * other.run
	r.wait += sign * other.wait
	r.sleeps += sign * other.sleeps
	r.othersWait += sign * other.othersWait
	r.childFaults += sign * other.childFaults
}

// withoutWaits estimates the time on cores of its own. It only sizes slices, and is never reported.
func (r perfbotReading) withoutWaits(wall time.Duration) time.Duration {
	busy, unhindered := time.Duration(r.cpu), wall-time.Duration(r.wait+r.othersWait)
	if busy > wall {
		return wall
	}
	if busy > unhindered {
		return busy
	}
	return unhindered
}

// perfbotAccounts takes the readings. A goroutine moves between threads, and locking it to one would slow every switch
// between goroutines. So the calling thread is the one on which a stretch began, and the readings are running totals.
type perfbotAccounts struct {
	threads perfbotThreads
	thread  int
	start   perfbotReading
	total   perfbotReading

	isPaused bool
	// The CPU time of the calling thread and of the others when the pause began.
	ownNs, othersNs int64
}

func (a *perfbotAccounts) open() {
	a.thread = perfbotThread()
	a.threads.readCounters(a.thread, &a.start)
	a.start.cpu = perfbotProcessNs()
	a.start.run = perfbotThreadNs(a.thread)
}

// close adds the stretch to sum.
func (a *perfbotAccounts) close(wall time.Duration, sum *perfbotReading) {
	var rise perfbotReading
	rise.run = perfbotThreadNs(a.thread)
	rise.cpu = perfbotProcessNs()
	a.threads.readCounters(a.thread, &rise)
	rise.add(a.start, -1)
	if perfbotThread() != a.thread {
		rise.sleeps = 1
	}
	// Reading the clocks takes time, which many short stretches would add up.
	if excess := rise.run - int64(wall); excess > 0 {
		rise.run -= excess
		rise.cpu -= excess
	}
	if rise.run >= 0 && rise.wait >= 0 && rise.othersWait >= 0 {
		sum.add(rise, 1)
	}
}

// pause starts to count the work that goes on between slices.
func (a *perfbotAccounts) pause(mayHaveLeftWork bool) {
	if mayHaveLeftWork && runtime.GOMAXPROCS(0) == 1 {
		// Nothing runs while the only processor waits for a request, so other goroutines get their turn now.
		before := perfbotProcessNs()
		runtime.Gosched()
		a.total.cpu += perfbotProcessNs() - before
	}
	a.thread = perfbotThread()
	a.isPaused, a.ownNs = true, perfbotThreadNs(a.thread)
	a.othersNs = perfbotProcessNs() - a.ownNs
}

func (a *perfbotAccounts) resume(hidesOtherThreads bool) {
	// Far more than an answer and a request take.
	const longestExchangeNs = 300_000
	wasPaused := a.isPaused
	if a.isPaused = false; !wasPaused || hidesOtherThreads {
		return
	}
	ownNs := perfbotThreadNs(a.thread)
	if rise := perfbotProcessNs() - ownNs - a.othersNs; rise > 0 {
		a.total.cpu += rise
	}
	// After a long wait the runtime preempts this goroutine, and gives its thread to the collector or another goroutine.
	if rise := ownNs - a.ownNs; rise > longestExchangeNs {
		a.total.cpu += rise
	}
}

func (a *perfbotAccounts) report(c *perfbotChannel, slice perfbotReading) {
	if !a.threads.areKnown() {
		return
	}
	a.addTotal(c, `,"readings":{"start":{"cpuNs":`)
	a.total.add(slice, 1)
	a.addTotal(c, `},"end":{"cpuNs":`)
	if perfbotHasChildren() {
		c.add(`},"hasRunningChild":true}`)
	} else {
		c.add("}}")
	}
}

func (a *perfbotAccounts) addTotal(c *perfbotChannel, json string) {
	c.addNumber(json, a.total.cpu)
	c.addNumber(`,"runNs":`, a.total.run)
	c.addNumber(`,"waitNs":`, a.total.wait)
	c.addNumber(`,"sleeps":`, a.total.sleeps)
	c.addNumber(`,"othersWaitNs":`, a.total.othersWait)
	c.addNumber(`,"childFaults":`, a.total.childFaults)
}
