package testing

import (
	"math"
	"runtime"
	"strings"
	"time"
)

// perfbotLaunch serves the slices of one benchmark. Where its loop can wait for them, they all come from one call of its
// function. Otherwise that is repeated for each.
type perfbotLaunch struct {
	channel  perfbotChannel
	timer    perfbotTimer
	accounts perfbotAccounts
	cores    perfbotCores
	profile  perfbotProfile

	name string
	// The selected benchmark, while it runs.
	b                                  *B
	isRepeated, isFinishing, hasAnswer bool
	loadNs                             int64
	// The calls that it makes for each that is asked for.
	batch int

	// Of the slice under way. The count is 0 before the first.
	count int
	began time.Time
	// The least untimed work of any slice, which is the part that doesn't grow with the count.
	setUp time.Duration
}

var perfbot = perfbotLaunch{batch: 1, setUp: math.MaxInt64}

func (l *perfbotLaunch) visit(b *B) {
	if l.name == "" {
		l.load()
	}
	isSelected := b.name == l.name
	if l.hasAnswer || !isSelected && !strings.HasPrefix(l.name, b.name+"/") {
		return
	}
	b.perfbotRun(func() {
		if isSelected {
			l.serve(b)
		} else {
			b.runN(1)
		}
	})
	l.b = nil
	// After its last answer the launch runs to its end, so that the benchmark's parents and TestMain clean up.
	switch {
	case l.hasAnswer:
	case b.Failed():
		l.channel.fail(b.name+" failed.", b.perfbotOutput())
	case isSelected && l.isFinishing:
		l.channel.send(`{"type":"finished","warnings":[]}`)
	case isSelected && b.Skipped():
		l.channel.addText(`{"type":"failed","isSkipped":true,"excerpt":"","message":`, "It skipped itself. "+b.perfbotOutput())
		l.channel.send("}")
	case isSelected || b.level == 1:
		l.channel.fail(b.name+" ended before it came to this benchmark. Names must be the same in every launch.", b.perfbotOutput())
	default:
		return
	}
	l.hasAnswer = true
}

// load names no benchmarks, since finding them takes a launch of its own.
func (l *perfbotLaunch) load() {
	l.channel.send(`{"type":"loaded","benchmarks":[],"runtime":[]}`)
	l.channel.receive()
	if l.channel.has(`"type":"select"`) {
		l.name = l.channel.name()
		return
	}
	l.name, l.hasAnswer = "none", true
	if l.channel.has(`"type":"call"`) {
		// A benchmark hands the harness no value.
		l.channel.send(`{"type":"called","outputs":[null],"usedUp":null}`)
	} else {
		l.channel.send(`{"type":"finished","warnings":[]}`)
	}
}

func (l *perfbotLaunch) serve(b *B) {
	l.b = b
	l.cores.start()
	l.accounts.threads.update()
	first := l.call(1)
	if l.isRepeated = true; l.count == 0 && !l.isFinishing {
		l.loadNs = perfbotProcessNs()
		if b.extra["ns/op"] == 0 {
			l.batch = perfbotBatch(first, l.call)
		}
	}
	for count := l.next(); count > 0; count = l.next() {
		if l.call(count); b.N > 0 {
			// A benchmark may set it.
			l.count = b.N
		}
	}
}

// call runs the benchmark's function, and gives its timed part. It doesn't return after a failure.
func (l *perfbotLaunch) call(count int) time.Duration {
	b := l.b
	b.runN(count)
	if b.perfbot.limit > 0 && !b.perfbot.isLoopDone && !b.Failed() {
		b.Error("benchmark function returned without B.Loop() == false (break or return in loop?)")
	}
	if b.Failed() {
		runtime.Goexit()
	}
	return l.timer.reading.withoutWaits(b.duration)
}

// next ends the slice under way, and waits for another. It gives that one's count, or 0 if the launch is to finish.
func (l *perfbotLaunch) next() int {
	b := l.b
	wasOn := b.timerOn
	b.StopTimer()
	if l.isFinishing || b.Failed() {
		return 0
	}
	if l.count == 0 {
		if l.loadNs == 0 {
			l.loadNs = perfbotProcessNs()
		}
		l.channel.addNumber(`{"type":"selected","loadNs":`, l.loadNs)
		l.channel.send("}")
	} else {
		l.report()
	}
	if l.count = l.await(); l.count == 0 {
		return 0
	}
	l.count = l.callsFor(l.count * l.profile.repeats(b.duration))
	l.cores.beforeSlice()
	l.accounts.threads.update()
	l.timer.clear(b)
	l.began = time.Now()
	if wasOn {
		b.StartTimer()
	}
	return l.count
}

func (l *perfbotLaunch) callsFor(count int) int {
	if count > perfbotMostCalls/l.batch {
		return perfbotMostCalls
	}
	return count * l.batch
}

func (l *perfbotLaunch) await() int {
	for c := &l.channel; ; {
		c.receive()
		l.accounts.resume(l.cores.hidesOtherThreads())
		switch {
		case c.has(`"empty":true`):
			// The stock harness takes nothing out for its loop, so there is none here.
			var reading perfbotReading
			l.accounts.open()
			start := time.Now()
			wall := time.Since(start)
			l.accounts.close(wall, &reading)
			c.addNumber(`{"type":"timed","operations":`, int64(l.callsFor(c.count())))
			c.addNumber(`,"wallNs":`, int64(wall))
			l.accounts.report(c, reading)
			l.accounts.pause(false)
			c.send("}")
		case c.has(`"type":"slice"`):
			return c.count()
		case c.has(`"type":"start-profile"`):
			l.profile.start(c)
		case c.has(`"type":"stop-profile"`):
			l.profile.stop(c)
		default:
			l.isFinishing = true
			return 0
		}
	}
}

func (l *perfbotLaunch) report() {
	b, c, reading := l.b, &l.channel, l.timer.reading
	untimed := time.Since(l.began) - b.duration
	l.profile.endSlice()
	l.timer.garbage.afterSlice(l.timer.memory.TotalAlloc, b.netBytes)
	isProbing := l.cores.afterSlice(b.duration, reading)
	c.addNumber(`{"type":"timed","operations":`, int64(l.count))
	if isProbing {
		c.add(`,"compiling":true`)
	} else {
		c.add(`,"compiling":false`)
	}
	if l.isRepeated {
		if untimed < l.setUp {
			l.setUp = untimed
		}
		c.addNumber(`,"setUpNs":`, int64(l.setUp))
	}
	c.addNumber(`,"counts":{"operations":`, int64(l.count))
	c.addFraction(`,"allocated":`, l.total("B/op", float64(b.netBytes)))
	c.addFraction(`,"allocations":`, l.total("allocs/op", float64(b.netAllocs)))
	c.addFraction(`},"wallNs":`, l.total("ns/op", float64(b.duration)))
	l.addMetrics()
	if l.cores.hidesOtherThreads() {
		reading.run = reading.cpu
	}
	if l.total("ns/op", 0) == 0 {
		l.accounts.report(c, reading)
	}
	// What goes on after much untimed work is more likely that work's.
	if untimed < b.duration {
		l.accounts.pause(true)
	}
	c.send("}")
}

// total prefers the benchmark's own figure, as the stock harness does.
func (l *perfbotLaunch) total(unit string, measured float64) float64 {
	if own := l.b.extra[unit]; own > 0 && !math.IsInf(own, 0) {
		return own * float64(l.count)
	}
	return measured
}

func (l *perfbotLaunch) addMetrics() {
	const most, longest = 32, 64
	c, added := &l.channel, 0
	c.add(`,"metrics":[`)
	for unit, value := range l.b.extra {
		isBuiltIn := unit == "ns/op" || unit == "B/op" || unit == "allocs/op"
		if isBuiltIn || math.IsNaN(value) || math.IsInf(value, 0) || len(unit) > longest || added == most {
			continue
		}
		if added++; added > 1 {
			c.add(",")
		}
		c.addText(`{"name":`, unit)
		c.addFraction(`,"value":`, value)
		c.add("}")
	}
	c.add("]")
}
