package testing

import (
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

// perfbotCores keeps the runtime in step with the launch's cores, and tells the collector's threads from the benchmark's.
//
// The collector uses every idle core, so any benchmark that allocates would seem to run in parallel, and go by the wall
// clock. So the first slices probe it with the collector held back. Where other threads still work, the next may
// probe it on one processor.
type perfbotCores struct {
	count      int
	goroutines int
	isSerial   bool

	probed          time.Duration
	ownNs, othersNs int64
	// The collector's setting, and the one that holds it back. That is 0 outside a probe.
	usual, raised int

	handoffs perfbotHandoffs
	// It has asked for parallel goroutines, by RunParallel.
	wantsAll bool
}

const perfbotProbeTime = 3 * time.Millisecond

func (c *perfbotCores) start() {
	c.count, c.goroutines = runtime.NumCPU(), runtime.NumGoroutine()
}

func (c *perfbotCores) hidesOtherThreads() bool {
	return (c.isSerial || c.handoffs.takeTurns()) && runtime.GOMAXPROCS(0) > 1
}

func (c *perfbotCores) beforeSlice() {
	if count := perfbotAllowedCores(); count < c.count {
		if procs := runtime.GOMAXPROCS(0); procs > count && procs <= c.count && os.Getenv("GOMAXPROCS") == "" {
			runtime.GOMAXPROCS(count)
		}
		c.count = count
	}
	switch {
	case c.count == 1:
		return
	case c.probed < perfbotProbeTime:
		c.handoffs.onAll.add(-1)
	case !c.isSerial && !c.wantsAll && c.handoffs.needsProbe():
		c.handoffs.open()
	default:
		return
	}
	// The percentage is of the live heap, or of the least heap that is collected.
	const room, leastHeap = 128 << 20, 4 << 20
	percent := int(100 * room / (perfbot.timer.memory.HeapAlloc + leastHeap))
	if c.usual = debug.SetGCPercent(percent); c.usual < 0 || c.usual >= percent {
		percent = c.usual
		debug.SetGCPercent(percent)
	}
	c.raised = percent
}

// afterSlice says whether the slice was a probe.
func (c *perfbotCores) afterSlice(wall time.Duration, reading perfbotReading) bool {
	// The runtime's monitor alone may take a tenth.
	const mostOthersShare = 0.25
	isProbe := c.raised != 0
	if isProbe {
		if now := debug.SetGCPercent(c.usual); now != c.raised {
			debug.SetGCPercent(now)
		}
		c.raised = 0
	}
	if c.handoffs.usual != 0 {
		c.handoffs.close()
	} else if isProbe {
		c.handoffs.onAll.add(1)
		// The second term ends the probe of a benchmark that times next to nothing.
		c.probed += wall + perfbotProbeTime/20
		c.ownNs += reading.run
		c.othersNs += reading.cpu - reading.run
		c.isSerial = float64(c.othersNs) < mostOthersShare*float64(c.ownNs)
	}
	if runtime.NumGoroutine() > c.goroutines {
		c.isSerial = false
	}
	return isProbe
}
