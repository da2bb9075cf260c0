// Package testing declares what the runner uses of the real one, once the builder has hooked it, for go vet.
package testing

import (
	"sync"
	"time"
)

type stock interface {
	Error(...any)
	Fatal(...any)
	Fail()
	Failed() bool
	Skipped() bool
	runN(int)
	stockRun1() bool
	stockStartTimer()
	stockStopTimer()
	stockResetTimer()
	stockRunParallel(func(*PB))
	stockElapsed() time.Duration
	stockLoop() bool
}

type B struct {
	stock
	perfbot                                      perfbotCall
	N, level, parallelism                        int
	name                                         string
	benchFunc                                    func(*B)
	mu                                           sync.RWMutex
	output                                       []byte
	signal                                       chan bool
	timerOn                                      bool
	duration                                     time.Duration
	extra                                        map[string]float64
	startAllocs, startBytes, netAllocs, netBytes uint64
}

type PB struct {
	perfbot   *perfbotWorkers
	cache     uint64
	stockNext func() bool
}
