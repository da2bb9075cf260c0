package sample

import (
	"fmt"
	"runtime"
	"sync"
	"syscall"
	"testing"
)

// It prints how many collections have ended by its calls. Its set-up begins one.
func BenchmarkLitter(b *testing.B) {
	runtime.GOMAXPROCS(1)
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	sink = make([]byte, before.NextGC)
	sink = nil
	for i := 0; i < b.N; i++ {
		runtime.ReadMemStats(&after)
	}
	fmt.Println(after.NumGC - before.NumGC)
}

// It prints the process's CPU time, nearly all of which is spent between its calls.
func BenchmarkLeftOver(b *testing.B) {
	runtime.GOMAXPROCS(1)
	go func() {
		for {
			Hash()
		}
	}()
	var usage syscall.Rusage
	for i := 0; i < b.N; i++ {
		state = mix(1_000_000)
		syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		fmt.Println(usage.Utime.Nano() + usage.Stime.Nano())
	}
}

func BenchmarkTurns(b *testing.B) {
	values := make(chan int)
	defer close(values)
	go func() {
		for state = range values {
		}
	}()
	for i := 0; i < b.N; i++ {
		values <- i
	}
}

func BenchmarkRivals(b *testing.B) {
	var lock sync.Mutex
	for i := 0; i < b.N; i++ {
		var work sync.WaitGroup
		for rival := 0; rival < 2; rival++ {
			work.Add(1)
			go func() {
				defer work.Done()
				for turn := 0; turn < 20_000; turn++ {
					lock.Lock()
					state++
					lock.Unlock()
				}
			}()
		}
		work.Wait()
	}
}
