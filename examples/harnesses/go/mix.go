package mix

const rounds = 10000

func Mix(state uint64) uint64 { return stir(state, rounds) }

func Count(state uint64) uint64 { return stir(state, 5000) }

//go:noinline
func stir(state uint64, times int) uint64 {
	for i := 0; i < times; i++ {
		state = (state ^ state>>29) * 31
	}
	return state
}
