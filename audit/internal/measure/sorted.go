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

// resolution estimates the tick of the clock behind sorted times: the greatest divisor of their gaps, to the
// microsecond, since a float64 holds a Unix time only to 240 ns.
func resolution(times trace.Times) trace.Nanos {
	const leastGaps, coarsestOdd = 4, 20 * trace.Millisecond
	var divisor trace.Nanos
	least, ties := trace.MaxTime, 0
	for i := 1; i < len(times); i++ {
		gap := (times[i] - times[i-1] + trace.Microsecond/2) / trace.Microsecond
		if gap == 0 {
			ties++
			continue
		}
		least = min(least, gap)
		for rest := gap; divisor != 1 && rest != 0; {
			divisor, rest = rest, divisor%rest
		}
	}
	if len(times)-1-ties < leastGaps {
		return trace.Microsecond
	}
	tick := divisor * trace.Microsecond
	if tick > coarsestOdd {
		// That is a schedule's period, of which the clock's tick can only be a round part.
		for tick = trace.Second; divisor*trace.Microsecond%tick != 0; {
			tick /= 10
		}
	}
	// Many ties show a coarse clock whose tick wanders, such as the 15.6 ms of Windows.
	if ties*20 > len(times) && least*trace.Microsecond <= coarsestOdd {
		return max(tick, least*trace.Microsecond)
	}
	return tick
}
