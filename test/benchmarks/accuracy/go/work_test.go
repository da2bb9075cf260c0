package work

import "testing"

var sink int

func repeat(b *testing.B, work func() int) {
	for i := 0; i < b.N; i++ {
		sink = work()
	}
}

func BenchmarkTiny(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = tiny(i)
	}
}

func BenchmarkArithmetic(b *testing.B) { repeat(b, arithmetic) }
func BenchmarkLookUps(b *testing.B)    { repeat(b, lookUps) }
func BenchmarkSorting(b *testing.B)    { repeat(b, sorting) }
func BenchmarkText(b *testing.B)       { repeat(b, text) }
func BenchmarkEncoding(b *testing.B)   { repeat(b, encoding) }
func BenchmarkMatching(b *testing.B)   { repeat(b, matching) }
func BenchmarkHashing(b *testing.B)    { repeat(b, hashing) }
func BenchmarkChannels(b *testing.B)   { repeat(b, channels) }
