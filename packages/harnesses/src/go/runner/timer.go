package testing

import (
	"runtime"
	"time"
)

// perfbotTimer adds up the stretches in which the selected benchmark's timer is on.
type perfbotTimer struct {
	start   time.Time
	memory  runtime.MemStats
	reading perfbotReading
	garbage perfbotGarbage
}

func (t *perfbotTimer) clear(b *B) {
	wasOn := b.timerOn
	b.StopTimer()
	b.duration, b.netAllocs, b.netBytes, t.reading = 0, 0, 0, perfbotReading{}
	perfbot.profile.slice = perfbotUsage{}
	if wasOn {
		b.StartTimer()
	}
}

func (b *B) StartTimer() {
	if b != perfbot.b {
		b.stockStartTimer()
	} else if t := &perfbot.timer; !b.timerOn {
		runtime.ReadMemStats(&t.memory)
		if b.duration == 0 && t.garbage.afterSetUp(t.memory.TotalAlloc) {
			runtime.ReadMemStats(&t.memory)
		}
		b.startAllocs, b.startBytes, b.timerOn = t.memory.Mallocs, t.memory.TotalAlloc, true
		perfbot.profile.open(&t.memory)
		perfbot.accounts.open()
		t.start = time.Now()
	}
}

func (b *B) StopTimer() {
	if b != perfbot.b {
		b.stockStopTimer()
	} else if t := &perfbot.timer; b.timerOn {
		wall := time.Since(t.start)
		perfbot.accounts.close(wall, &t.reading)
		perfbot.profile.close()
		runtime.ReadMemStats(&t.memory)
		perfbot.profile.addMemory(&t.memory, 1)
		b.duration += wall
		b.netAllocs += t.memory.Mallocs - b.startAllocs
		b.netBytes += t.memory.TotalAlloc - b.startBytes
		b.timerOn = false
	}
}

func (b *B) ResetTimer() {
	wasOn := b == perfbot.b && b.timerOn
	if wasOn {
		b.StopTimer()
	}
	b.stockResetTimer()
	if b == perfbot.b {
		perfbot.timer.clear(b)
	}
	if wasOn {
		b.StartTimer()
	}
}
