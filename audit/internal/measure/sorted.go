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
	const leastGaps = 4
	var divisor trace.Nanos
	least, ties := trace.MaxTime, 0
	for i := 1; i < len(times); i++ {
		gap := micros(times[i] - times[i-1])
		if gap == 0 {
			ties++
			continue
		}
		least, divisor = min(least, gap), gcd(divisor, gap)
	}
	if len(times)-1-ties < leastGaps {
		return trace.Microsecond
	}
	tick := tickFor(divisor)
	// Many ties show a coarse clock whose tick wanders, such as the 15.6 ms of Windows.
	if ties*20 > len(times) && least*trace.Microsecond <= coarsestOdd {
		return max(tick, least*trace.Microsecond)
	}
	return tick
}

// coarsestOdd is the coarsest tick that a clock has unless it is a power of ten.
const coarsestOdd = 20 * trace.Millisecond

func micros(t trace.Nanos) trace.Nanos { return (t + trace.Microsecond/2) / trace.Microsecond }

func gcd(a, b trace.Nanos) trace.Nanos {
	for a != 1 && b != 0 {
		a, b = b, a%b
	}
	return a
}

// tickFor turns a common divisor, in microseconds, into a tick. A large one is a schedule's period, of which the
// clock's tick can only be a round part.
func tickFor(divisor trace.Nanos) trace.Nanos {
	tick := divisor * trace.Microsecond
	if tick > coarsestOdd {
		for tick = trace.Second; divisor*trace.Microsecond%tick != 0; {
			tick /= 10
		}
	}
	return tick
}
