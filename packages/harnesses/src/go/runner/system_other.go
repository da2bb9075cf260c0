//go:build !linux

// Other systems keep no accounts, so their slices go by the wall clock.

package testing

import (
	"runtime"
	"syscall"
)

func perfbotRead(descriptor int, buffer []byte) (int, error) { return syscall.Read(descriptor, buffer) }

func perfbotThread() int        { return 0 }
func perfbotProcessNs() int64   { return 0 }
func perfbotThreadNs(int) int64 { return 0 }
func perfbotAllowedCores() int  { return runtime.NumCPU() }
func perfbotHasChildren() bool  { return false }

type perfbotThreads struct{}

func (perfbotThreads) areKnown() bool                    { return false }
func (perfbotThreads) update()                           {}
func (perfbotThreads) readCounters(int, *perfbotReading) {}
