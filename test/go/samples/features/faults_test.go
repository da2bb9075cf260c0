package sample_test

import (
	"os"
	"testing"
)

func BenchmarkFaults(b *testing.B) {
	b.Run("fatal", func(b *testing.B) { b.Fatal(`no "input"`) })
	b.Run("panic", func(b *testing.B) { panic("out of range") })
	b.Run("exit", func(b *testing.B) { os.Exit(3) })
	b.Run("skip", func(b *testing.B) { b.Skip() })
	b.Run("late", func(b *testing.B) {
		for i := 0; i < b.N; i++ {
			if i == 2 {
				b.Error("the third is wrong")
			}
		}
	})
	b.Run("twice", func(*testing.B) {})
	b.Run("twice", func(*testing.B) {})
}

// The package itself has one of this name.
func BenchmarkHash(b *testing.B) { b.Run("outside", func(*testing.B) {}) }
