package testing

import (
	"runtime"
	"runtime/metrics"
)

// perfbotHandoffs tells goroutines that take turns from those that run side by side. Both keep several threads busy, since
// the runtime wakes one for each goroutine that becomes ready. But on one processor, those that take turns switch all the
// time and hardly wait for it, while workers and rivals for a lock wait long.
type perfbotHandoffs struct {
	onAll, onOne perfbotSwitches
	// GOMAXPROCS, while it is held at one.
	usual int
}

type perfbotSwitches struct{ count, cpuNs, waitNs float64 }

// No other processor takes over a goroutine that has been ready for less than this.
const perfbotStealNs = 3000

// needsProbe spares the benchmarks that one processor could slow much, which would make them look serial.
func (h *perfbotHandoffs) needsProbe() bool {
	const probeNs = float64(perfbotProbeTime)
	return h.onAll.cpuNs < 10*probeNs && h.onAll.cpuNs < 5*perfbotStealNs*h.onAll.count && h.onOne.cpuNs < probeNs
}

func (h *perfbotHandoffs) open() {
	h.usual = runtime.GOMAXPROCS(1)
	h.onOne.add(-1)
}

func (h *perfbotHandoffs) close() {
	h.onOne.add(1)
	if now := runtime.GOMAXPROCS(h.usual); now != 1 {
		runtime.GOMAXPROCS(now)
	}
	h.usual = 0
}

// takeTurns allows for about one goroutine that waits at any time.
func (h *perfbotHandoffs) takeTurns() bool {
	return h.onOne.cpuNs < perfbotStealNs*h.onOne.count && h.onOne.waitNs < 1.5*h.onOne.cpuNs
}

func (s *perfbotSwitches) add(sign float64) {
	// The runtime notes one wait in eight.
	const period = 8
	samples := []metrics.Sample{{Name: "/sched/latencies:seconds"}}
	if metrics.Read(samples); samples[0].Value.Kind() != metrics.KindFloat64Histogram {
		return
	}
	waits := samples[0].Value.Float64Histogram()
	for bucket, count := range waits.Counts {
		// The longest are waits for other programs, and for the next request.
		if seconds := waits.Buckets[bucket]; seconds >= 0 && seconds < 1e-3 {
			s.count += sign * period * float64(count)
			s.waitNs += sign * period * float64(count) * seconds * 1e9
		}
	}
	s.cpuNs += sign * float64(perfbotProcessNs())
}
