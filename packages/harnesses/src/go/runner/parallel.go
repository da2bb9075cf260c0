package testing

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// perfbotWorkers are the goroutines of one RunParallel. They meet in Next after each slice, and the last waits for another.
type perfbotWorkers struct {
	taken, limit, grain uint64
	b                   *B
	turn                *sync.Cond
	count, arrived      int
	slices              int
	isOver              bool
}

func (b *B) RunParallel(body func(*PB)) {
	if b == perfbot.b {
		perfbot.cores.wantsAll = true
	}
	if !b.perfbot.waits {
		b.stockRunParallel(body)
		return
	}
	w := &perfbotWorkers{b: b, grain: 1, turn: sync.NewCond(&sync.Mutex{}), count: b.parallelism * runtime.GOMAXPROCS(0)}
	b.N = 0
	var running sync.WaitGroup
	running.Add(w.count)
	for i := 0; i < w.count; i++ {
		go func() {
			defer running.Done()
			defer w.end()
			body(&PB{perfbot: w})
		}()
	}
	running.Wait()
}

func (pb *PB) Next() bool {
	if pb.cache == 0 && !pb.perfbotRefill() {
		return false
	}
	pb.cache--
	return true
}

func (pb *PB) perfbotRefill() bool {
	w := pb.perfbot
	if w == nil {
		hasMore := pb.stockNext()
		if hasMore {
			pb.cache++
		}
		return hasMore
	}
	for {
		if before := atomic.AddUint64(&w.taken, w.grain) - w.grain; before < w.limit {
			if pb.cache = w.limit - before; pb.cache > w.grain {
				pb.cache = w.grain
			}
			return true
		}
		if !w.meet() {
			return false
		}
	}
}

func (w *perfbotWorkers) meet() bool {
	w.turn.L.Lock()
	defer w.turn.L.Unlock()
	slices := w.slices
	if w.arrived++; w.arrived == w.count && !w.isOver {
		w.nextSlice()
	}
	for slices == w.slices && !w.isOver {
		w.turn.Wait()
	}
	return !w.isOver
}

func (w *perfbotWorkers) nextSlice() {
	// Finer than the stock harness's, so that the goroutines end a short slice together.
	const grainTime, largestGrain = 25 * time.Microsecond, 10_000
	w.grain = 1 + w.limit*uint64(grainTime)/uint64(w.b.duration+time.Since(perfbot.timer.start)+1)
	if w.grain > largestGrain {
		w.grain = largestGrain
	}
	count := perfbot.next()
	w.b.N += count
	w.taken, w.limit, w.arrived, w.isOver = 0, uint64(count), 0, count == 0
	w.slices++
	w.turn.Broadcast()
}

// end lets the others go once one has left, since they could never all meet again.
func (w *perfbotWorkers) end() {
	w.turn.L.Lock()
	defer w.turn.L.Unlock()
	w.isOver = true
	w.turn.Broadcast()
}
