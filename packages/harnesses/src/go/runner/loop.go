//go:build go1.24

package testing

// Loop has the stock one's fast path, and the compiler knows it by its name.
func (b *B) Loop() bool {
	if b.perfbot.done < b.perfbot.limit {
		b.perfbot.done++
		return true
	}
	return b.perfbotLoop()
}

func (b *B) perfbotLoop() bool {
	if b != perfbot.b {
		return b.stockLoop()
	}
	call, count := &b.perfbot, 0
	if call.limit == 0 {
		if !b.timerOn {
			b.Fatal("B.Loop called with timer stopped")
		}
		b.ResetTimer()
		call.isInSetUp, call.waits = false, b.perfbotMayWait()
		count = b.N
	}
	if call.waits {
		count = perfbot.next()
	}
	if count == 0 {
		b.StopTimer()
		b.N, call.isLoopDone = int(call.limit), true
		return false
	}
	call.limit += uint64(count)
	call.done++
	return true
}
