package testing

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
	"syscall"
	"time"
)

var perfbotProfilePath = perfbotTakeVariable("PERFBOT_GO_PROFILE")

// perfbotProfile meters the timed stretches. The runtime's own profiler takes the stacks, since it knows what was inlined.
type perfbotProfile struct {
	isOn, switchesPerf bool
	file               *os.File
	// Samples have no times, so those outside the stretches are told by a label.
	untimed context.Context
	began   time.Time
	// The usage of the slices so far, and of the one under way.
	usage, slice perfbotUsage
}

type perfbotUsage struct {
	userNs, kernelNs, faults, switches, collections, allocated int64
}

func (p *perfbotProfile) start(c *perfbotChannel) {
	// The kernel gives no more samples than it has ticks.
	const hertz = 1000
	*p = perfbotProfile{isOn: true, switchesPerf: c.has(`"switchesPerf":true`), began: time.Now()}
	if c.has(`"purpose":"stacks"`) {
		var err error
		if p.file, err = os.Create(perfbotProfilePath); err == nil {
			p.untimed = pprof.WithLabels(context.Background(), pprof.Labels("perfbot", "untimed"))
			pprof.SetGoroutineLabels(p.untimed)
			runtime.SetCPUProfileRate(hertz)
			err = pprof.StartCPUProfile(p.file)
		}
		if err != nil {
			c.fail("Go's profiler did not start.", err.Error())
			os.Exit(1)
		}
	}
	c.send(`{"type":"profiling"}`)
}

// repeats makes short slices longer while stacks are sampled, since the kernel's ticks are few.
func (p *perfbotProfile) repeats(last time.Duration) int {
	if p.file != nil && last < 500*time.Millisecond {
		return 4
	}
	return 1
}

func (p *perfbotProfile) open(memory *runtime.MemStats) {
	if !p.isOn {
		return
	}
	p.addMemory(memory, -1)
	pprof.SetGoroutineLabels(context.Background())
	p.tellPerf("enable\n")
	p.addUsage(-1)
}

func (p *perfbotProfile) close() {
	if !p.isOn {
		return
	}
	p.addUsage(1)
	p.tellPerf("disable\n")
	if p.file != nil {
		pprof.SetGoroutineLabels(p.untimed)
	}
}

func (p *perfbotProfile) addMemory(memory *runtime.MemStats, sign int64) {
	p.slice.collections += sign * int64(memory.NumGC)
	p.slice.allocated += sign * int64(memory.TotalAlloc)
}

func (p *perfbotProfile) addUsage(sign int64) {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	p.slice.userNs += sign * usage.Utime.Nano()
	p.slice.kernelNs += sign * usage.Stime.Nano()
	p.slice.faults += sign * int64(usage.Minflt+usage.Majflt)
	p.slice.switches += sign * int64(usage.Nvcsw)
}

func (p *perfbotProfile) endSlice() {
	p.usage.userNs += p.slice.userNs
	p.usage.kernelNs += p.slice.kernelNs
	p.usage.faults += p.slice.faults
	p.usage.switches += p.slice.switches
	p.usage.collections += p.slice.collections
	p.usage.allocated += p.slice.allocated
}

func (p *perfbotProfile) tellPerf(command string) {
	if !p.switchesPerf {
		return
	}
	var acknowledgement [5]byte
	syscall.Write(perfbotToPerf, []byte(command))
	for {
		if _, err := perfbotRead(perfbotFromPerf, acknowledgement[:]); err != syscall.EINTR {
			return
		}
	}
}

func (p *perfbotProfile) stop(c *perfbotChannel) {
	if p.file != nil {
		pprof.StopCPUProfile()
		p.file.Close()
	}
	c.addNumber(`{"type":"profiled","notes":[],"windows":[[0,`, int64(time.Since(p.began)))
	c.addNumber(`]],"usage":{"userNs":`, p.usage.userNs)
	c.addNumber(`,"kernelNs":`, p.usage.kernelNs)
	c.addNumber(`,"pageFaults":`, p.usage.faults)
	c.addNumber(`,"contextSwitches":`, p.usage.switches)
	c.addNumber(`,"collections":`, p.usage.collections)
	c.addNumber(`,"allocated":`, p.usage.allocated)
	c.send("}}")
	*p = perfbotProfile{}
}
