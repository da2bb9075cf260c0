package mix

import "testing"

var state uint64 = 1

func BenchmarkMix(b *testing.B) {
	for i := 0; i < b.N; i++ {
		state = Mix(state)
	}
}

func BenchmarkCount(b *testing.B) {
	for i := 0; i < b.N; i++ {
		state = Count(state)
	}
}
