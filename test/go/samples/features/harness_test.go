package sample

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

var (
	sink  []byte
	state int
)

func TestMain(m *testing.M) {
	if os.Getenv("SHOW_MAIN") != "" {
		fmt.Println("before")
		defer fmt.Println("after")
	}
	m.Run()
}

func TestFails(t *testing.T) { t.Fatal("no test may run") }

func BenchmarkTimer(b *testing.B) {
	for i := 0; i < b.N; i++ {
		b.StopTimer()
		sink = make([]byte, 4096)
		time.Sleep(long)
		b.StartTimer()
		sink = make([]byte, 64)
	}
}

func BenchmarkOwnTime(b *testing.B) { b.ReportMetric(7, "ns/op") }

func BenchmarkCleanup(b *testing.B) {
	data, _ := os.ReadFile("testdata/input.txt")
	b.Cleanup(func() { fmt.Println(string(data)) })
	for i := 0; i < b.N; i++ {
	}
}

func BenchmarkChild(b *testing.B) {
	output, _ := exec.Command("sh", "-c", `{ echo >&4 || echo closed; } 2>&-; env | grep PERFBOT_GO`).Output()
	fmt.Print(string(output))
	for i := 0; i < b.N; i++ {
	}
}

func BenchmarkCollections(b *testing.B) {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	fmt.Println(memory.NumForcedGC)
	sink = make([]byte, b.N)
}

func BenchmarkHash(b *testing.B) {
	for i := 0; i < b.N; i++ {
		state = Hash()
	}
}

func BenchmarkUntimed(b *testing.B) {
	for i := 0; i < b.N; i++ {
		b.StopTimer()
		state = Hash() + Hash()
		b.StartTimer()
		sink = make([]byte, 1<<20)
	}
}
