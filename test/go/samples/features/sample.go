// Package sample is what the benchmarks of the Go harness's tests measure.
package sample

func mix(rounds int) (state int) {
	for ; rounds > 0; rounds-- {
		state = (state ^ rounds) * 16777619
	}
	return state
}

// Hash spends its time in a function that is inlined.
func Hash() int { return mix(100_000) }
