package testing

import (
	"math"
	"time"
)

// As in the stock harness.
const perfbotMostCalls = 1_000_000_000

// perfbotBatch finds how many calls each of a slice's should stand for, where the function is repeated. Some time work
// that doesn't grow with b.N, such as starting a thousand goroutines. The stock harness's second hides that, and a short
// slice would be little else. first is the time of the first call.
func perfbotBatch(first time.Duration, run func(count int) time.Duration) int {
	const (
		dilution        = 50
		negligible      = 3 * time.Millisecond / dilution
		cheap           = 20 * time.Millisecond
		longest         = time.Second
		mostGrowth      = 30
		leastFixedShare = 0.3
	)
	if first < negligible || first >= longest {
		return 1
	}
	one := float64(first)
	if again := run(1); again < first {
		one = float64(again)
	}
	count := 2
	if one < float64(cheap/4) {
		// Twice the time for twice the count could be a machine that has slowed down.
		count = 4
	}
	for one >= float64(negligible) {
		began := time.Now()
		all := float64(run(count))
		// A spike would end the search too soon, and a short call is cheap to confirm.
		if all > 1.5*one && all < float64(cheap) {
			all = math.Min(all, float64(run(count)))
		}
		perCall := (all - one) / float64(count-1)
		if one-perCall < leastFixedShare*one {
			break
		}
		wanted := dilution * (one - perCall)
		if wanted > float64(longest) {
			wanted = float64(longest)
		}
		if all >= wanted/2 || time.Since(began) > 2*longest {
			return count
		}
		if count > perfbotMostCalls/mostGrowth {
			// It ignores b.N, so its time is comparable only if every slice has the same.
			return perfbotMostCalls
		}
		if all+perCall*float64(count)*(mostGrowth-1) < wanted {
			count *= mostGrowth
		} else {
			count += 1 + int((wanted-all)/perCall)
		}
	}
	return 1
}
