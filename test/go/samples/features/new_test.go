//go:build go1.24

package sample

import (
	"fmt"
	"testing"
)

func BenchmarkLoop(b *testing.B) {
	setUp(b)
	calls := 0
	for b.Loop() {
		fmt.Println(calls)
		calls++
	}
	if calls != b.N {
		b.Fatal("calls were lost")
	}
}

func BenchmarkRange(b *testing.B) {
	setUp(b)
	for i := range b.N {
		fmt.Println(i)
	}
}

func BenchmarkLoopMetric(b *testing.B) {
	setUp(b)
	calls := 0
	for b.Loop() {
		fmt.Println(calls)
		calls++
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N), "ns/item")
}
