// Package work has several kinds of work. Each call repeats one unit of it, as often as units.go says.
package work

import (
	"crypto/sha256"
	"encoding/json"
	"regexp"
	"sort"
	"strconv"
	"strings"
)

type record struct {
	ID   int
	Name string
	Tags []string
}

var (
	numbers = func() (all []int) {
		for i := 0; i < 200; i++ {
			all = append(all, i*7919%10007)
		}
		return all
	}()
	table = func() map[int]int {
		all := map[int]int{}
		for index, number := range numbers {
			all[number] = index
		}
		return all
	}()
	address = regexp.MustCompile(`(\w+)@(\w+)\.com`)
	kept    *record
)

//go:noinline
func tiny(n int) int { return n*31 ^ n>>3 }

func arithmetic() (hash int) {
	for unit := 0; unit < units; unit++ {
		for _, number := range numbers {
			hash = hash*31 + number
		}
	}
	return hash
}

func lookUps() (sum int) {
	for unit := 0; unit < units; unit++ {
		for _, number := range numbers[:50] {
			sum += table[number]
		}
	}
	return sum
}

func sorting() int {
	copied := make([]int, 50)
	for unit := 0; unit < units; unit++ {
		copy(copied, numbers)
		sort.Ints(copied)
	}
	return copied[0]
}

func text() (size int) {
	for unit := 0; unit < units; unit++ {
		var line strings.Builder
		for _, number := range numbers[:10] {
			line.WriteString(strconv.Itoa(number) + ",")
		}
		size += len(strings.Split(line.String(), ","))
	}
	return size
}

func encoding() (size int) {
	for unit := 0; unit < units; unit++ {
		encoded, _ := json.Marshal(record{7, "name", []string{"a", "b"}})
		kept = new(record)
		json.Unmarshal(encoded, kept)
		size += len(encoded)
	}
	return size
}

func matching() (found int) {
	for unit := 0; unit < units; unit++ {
		if address.MatchString("write to someone@example.com today") {
			found++
		}
	}
	return found
}

func hashing() int {
	var sum [sha256.Size]byte
	for unit := 0; unit < units; unit++ {
		sum = sha256.Sum256(sum[:])
	}
	return int(sum[0])
}

func channels() (sum int) {
	values := make(chan int)
	go func() {
		for unit := 0; unit < units; unit++ {
			for _, number := range numbers[:4] {
				values <- number
			}
		}
		close(values)
	}()
	for value := range values {
		sum += value
	}
	return sum
}
