package sample

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const long = 50 * time.Millisecond

func setUp(testing.TB) { fmt.Println("set-up"); time.Sleep(long) }

func loop(b *testing.B) {
	setUp(b)
	for i := 0; i < b.N; i++ {
		fmt.Println(i)
	}
}

func BenchmarkClassic(b *testing.B) {
	setUp(b)
	for i := 0; i < b.N; i++ {
		fmt.Println(i)
	}
}

func BenchmarkHelper(b *testing.B) {
	defer time.Sleep(long)
	loop(b)
}

func BenchmarkSub(b *testing.B) {
	b.Run("other", loop)
	b.Run("a b", func(inner *testing.B) { loop(inner) })
}

func BenchmarkChecked(b *testing.B) {
	setUp(b)
	calls := 0
	for n := 0; n < b.N; n++ {
		fmt.Println(n)
		calls++
	}
	check(b, calls == b.N)
}

func BenchmarkParallel(b *testing.B) {
	setUp(b)
	var mu sync.Mutex
	calls := 0
	b.SetParallelism(3)
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			mu.Lock()
			fmt.Println(calls)
			calls++
			mu.Unlock()
		}
	})
}

func BenchmarkSized(b *testing.B) {
	setUp(b)
	defer time.Sleep(long)
	inputs := make([]int, b.N)
	for i := 0; i < b.N; i++ {
		fmt.Println(i + inputs[i])
	}
}

func size(b *testing.B) int { return b.N }

func BenchmarkSizedByHelper(b *testing.B) {
	setUp(b)
	inputs := make([]int, size(b))
	for i := 0; i < b.N; i++ {
		fmt.Println(i + inputs[i])
	}
}

func BenchmarkCountdown(b *testing.B) {
	setUp(b)
	for n := b.N; n > 0; n-- {
		fmt.Println(b.N - n)
	}
}

func BenchmarkParallelHolding(b *testing.B) {
	setUp(b)
	var mu sync.Mutex
	var calls int32
	b.RunParallel(func(pb *testing.PB) {
		mu.Lock()
		defer mu.Unlock()
		for pb.Next() {
			fmt.Println(atomic.AddInt32(&calls, 1) - 1)
		}
	})
}

func BenchmarkMetric(b *testing.B) {
	setUp(b)
	for i := 0; i < b.N; i++ {
		fmt.Println(i)
	}
	b.ReportMetric(float64(3*b.N)/float64(b.N), "compares/op")
}

func sleep(b *testing.B) {
	for i := 0; i < b.N; i++ {
		time.Sleep(10 * time.Millisecond)
	}
}

func BenchmarkTwoLoops(b *testing.B) {
	sleep(b)
	sleep(b)
}

func BenchmarkLoopOfLoops(b *testing.B) {
	for range [2]int{} {
		sleep(b)
	}
}

func BenchmarkWaits(b *testing.B) {
	var work pool
	for i := 0; i < b.N; i++ {
		later(&work)
	}
	work.Wait()
}

func later(work *pool) {
	work.Add(1)
	work.delay += 20 * time.Millisecond
	time.AfterFunc(work.delay, work.Done)
}

type pool struct {
	sync.WaitGroup
	delay time.Duration
}

func (p *pool) StopWait()    { p.Wait() }
func (p *pool) finish() bool { p.Wait(); return true }

func check(tb testing.TB, isRight bool) {
	if !isRight {
		tb.Fatal("it is wrong")
	}
}

func settle(_ testing.TB, work *pool) { work.finish() }

func BenchmarkDefersWait(b *testing.B) {
	var work pool
	defer work.Wait()
	for i := 0; i < b.N; i++ {
		later(&work)
	}
}

func BenchmarkStopsAndWaits(b *testing.B) {
	var work pool
	for i := 0; i < b.N; i++ {
		later(&work)
	}
	work.StopWait()
}

func BenchmarkWaitsInCheck(b *testing.B) {
	var work pool
	for i := 0; i < b.N; i++ {
		later(&work)
	}
	check(b, work.finish())
}

func BenchmarkWaitsInHelper(b *testing.B) {
	var work pool
	for i := 0; i < b.N; i++ {
		later(&work)
	}
	settle(b, &work)
}

func removeAll(count int) { time.Sleep(time.Duration(count) * 20 * time.Millisecond) }

func BenchmarkResets(b *testing.B) {
	for i := 0; i < b.N; i++ {
	}
	b.ResetTimer()
	removeAll(b.N)
}

func sizeOf(tb testing.TB) int { return tb.(*testing.B).N }

func BenchmarkSizedByAssertion(b *testing.B) {
	setUp(b)
	inputs := make([]int, sizeOf(b))
	for i := 0; i < b.N; i++ {
		fmt.Println(i + inputs[i])
	}
}

func BenchmarkNoN(*testing.B) { state = mix(500_000) }

func BenchmarkFixedCost(b *testing.B) {
	rounds := b.N
	state = Hash()
	state += mix(100 * rounds)
}

func optional(b *testing.B) {
	if b != nil {
		b.ResetTimer()
	}
}

func BenchmarkNoB(b *testing.B) { optional(nil) }
