package testing

import "runtime/debug"

// perfbotGarbage keeps the collection that a set-up has begun out of the slice after it.
type perfbotGarbage struct {
	// The bytes that had been allocated when that was last looked at, and those of the last slice's calls.
	seen, timed uint64
}

func (g *perfbotGarbage) afterSlice(total, timed uint64) { g.seen, g.timed = total, timed }

// afterSetUp says whether it has waited. It starts no collection, and leaves alone one that is more likely the calls'.
func (g *perfbotGarbage) afterSetUp(total uint64) bool {
	const negligible = 64 << 10
	if total-g.seen < g.timed+negligible {
		return false
	}
	g.seen = total
	// Switching the collector off waits for the end of its marking.
	debug.SetGCPercent(debug.SetGCPercent(-1))
	return true
}
