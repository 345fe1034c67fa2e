package measure

import (
	"math/bits"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// sortTimes sorts known times in place. Times spread fairly evenly over a run, so dealing them into buckets by
// their leading bits leaves little for a comparison sort to do.
func sortTimes(times []trace.Nanos) {
	const small, fanOut = 64, 11
	if len(times) < small {
		slices.Sort(times)
		return
	}
	if slices.IsSorted(times) {
		return
	}
	least := slices.Min(times)
	width := min(fanOut, bits.Len(uint(len(times)))-3)
	shift := max(bits.Len64(uint64(slices.Max(times)-least))-width, 0)

	var next, end [1 << fanOut]int
	for _, t := range times {
		end[(t-least)>>shift]++
	}
	buckets := 1 << width
	for b := 1; b < buckets; b++ {
		next[b] = end[b-1]
		end[b] += end[b-1]
	}
	start := 0
	for b := range buckets {
		for next[b] < end[b] {
			t := times[next[b]]
			for home := int((t - least) >> shift); home != b; home = int((t - least) >> shift) {
				t, times[next[home]] = times[next[home]], t
				next[home]++
			}
			times[next[b]] = t
			next[b]++
		}
		sortTimes(times[start:end[b]])
		start = end[b]
	}
}

// sortedTimes gathers and sorts the known times of n rows.
func sortedTimes(n int, value func(i int) trace.Nanos) trace.Times {
	times := collect(n, value).values
	sortTimes(times)
	return times
}

// countBelow counts the sorted times before t.
func countBelow(times trace.Times, t trace.Nanos) int {
	n, _ := slices.BinarySearch(times, t)
	return n
}

// span is the time from the first of the sorted times to the last, in seconds.
func span(times trace.Times) float64 {
	if len(times) == 0 {
		return 0
	}
	return float64((times[len(times)-1] - times[0]).Seconds())
}

// resolution estimates the tick of the clock behind sorted times.
func resolution(times trace.Times) trace.Nanos {
	if len(times) < 5 {
		return 1
	}
	tick, least, ties := trace.Second, trace.MaxTime, 0
	for i := 1; i < len(times); i++ {
		gap := times[i] - times[i-1]
		if gap == 0 {
			ties++
			continue
		}
		least = min(least, gap)
		for tick > 1 && !multipleOf(gap, tick) {
			tick /= 10
		}
	}
	if ties == len(times)-1 {
		return 1
	}
	// Many ties show a coarse clock whose tick is no power of ten, such as the 15.6 ms of Windows.
	if ties*20 > len(times) && least <= 20*trace.Millisecond {
		return max(tick, least)
	}
	return tick
}

// multipleOf allows for the 240 ns to which a float64 holds a Unix time.
func multipleOf(gap, tick trace.Nanos) bool {
	fuzz := min(tick/100, 500)
	return (gap+fuzz)%tick <= 2*fuzz
}
