// Package stats has exact percentiles, tests of chance, and the workers and buffers that make them quick.
package stats

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Sample answers exact order statistics. It orders its values only as far as the questions need, which for a few
// percentiles of millions of values costs a fraction of a sort.
type Sample struct {
	Values []trace.Nanos
	// parts cut the values into stretches, such that no value of one exceeds a value of the next.
	parts []part
}

// part is a stretch of a sample's values, which lasts until the next one begins.
type part struct {
	from   int
	sorted bool
}

// Collect gathers the known values of n rows.
func Collect(n int, value func(i int) trace.Nanos) *Sample {
	return &Sample{Values: Fill(make([]trace.Nanos, n), value)}
}

// Fill puts the known values of as many rows as the buffer is long at its front, and returns them.
func Fill(buffer []trace.Nanos, value func(i int) trace.Nanos) []trace.Nanos {
	kept := 0
	for i := range buffer {
		buffer[kept] = value(i)
		if buffer[kept].Known() {
			kept++
		}
	}
	return buffer[:kept]
}

// Len is the number of values.
func (s *Sample) Len() int { return len(s.Values) }

// at returns the value that a sort would put at index k.
func (s *Sample) at(k int) trace.Nanos {
	const sortBelow, mostRounds, mostParts = 32, 64, 4096
	switch {
	case s.parts == nil:
		s.parts = []part{{}}
	case len(s.parts) > mostParts: // After so many questions, a sort is cheaper.
		SortTimes(s.Values)
		s.parts = []part{{sorted: true}}
	}
	for round := 0; ; round++ {
		next := sort.Search(len(s.parts), func(p int) bool { return s.parts[p].from > k })
		own, to := &s.parts[next-1], len(s.Values)
		if own.sorted {
			return s.Values[k]
		}
		if next < len(s.parts) {
			to = s.parts[next].from
		}
		values := s.Values[own.from:to]
		if len(values) < sortBelow || round == mostRounds {
			slices.Sort(values)
			own.sorted = true
			return s.Values[k]
		}
		pivot := pivotOf(values, k-own.from)
		below := partition(values, pivot)
		if below == 0 {
			// The pivot is the least value, so this puts its equals in front.
			below, own.sorted = partition(values, pivot+1), true
		}
		s.parts = slices.Insert(s.parts, next, part{from: own.from + below})
	}
}

// pivotOf is the median of a few values. Among many it is one just beside index k, on the side of the middle, so that
// little is left to search (Floyd and Rivest).
func pivotOf(part []trace.Nanos, k int) trace.Nanos {
	const many, picked, margin = 1 << 15, 512, 24
	var buffer [9]trace.Nanos
	picks, at := buffer[:], len(buffer)/2
	if len(part) >= many {
		picks, at = make([]trace.Nanos, picked), int(int64(k)*picked/int64(len(part)))
		at += margin * cmp.Or(cmp.Compare(picked/2, at), 1)
	}
	step := (len(part) - 1) / (len(picks) - 1)
	for i := range picks {
		picks[i] = part[i*step]
	}
	slices.Sort(picks)
	return picks[at]
}

// partition moves the values below pivot to the front, without a branch that the data could mispredict.
func partition(part []trace.Nanos, pivot trace.Nanos) (below int) {
	for i, v := range part {
		part[i], part[below] = part[below], v
		step := 0
		if v < pivot {
			step = 1
		}
		below += step
	}
	return below
}

// Rank is the index of the nearest-rank percentile p of n values.
func Rank(p float64, n int) int {
	// 0.07 * 100 is 7.000000000000001 in binary.
	return min(max(int(math.Ceil(p*float64(n)*(1-1e-14)))-1, 0), n-1)
}

// Percentile is by nearest rank.
func (s *Sample) Percentile(p float64) trace.Nanos { return s.at(Rank(p, s.Len())) }

// Interpolated is the value at a position between two indexes, in seconds.
func (s *Sample) Interpolated(position float64) float64 { return interpolated(s.at, s.Len(), position) }

func interpolated(at func(k int) trace.Nanos, n int, position float64) float64 {
	position = min(max(position, 0), float64(n-1))
	low := float64(at(int(position)).Seconds())
	return low + (position-math.Floor(position))*(float64(at(int(math.Ceil(position))).Seconds())-low)
}

// Mean is exact, whatever the order of the rows.
func (s *Sample) Mean() schema.Seconds { return mean(s.Values) }

// mean sums whole and part seconds as integers, so that their order can't change a digit.
func mean(lists ...[]trace.Nanos) schema.Seconds {
	var high, low int64
	n := 0
	for _, values := range lists {
		n += len(values)
		for _, v := range values {
			high, low = high+int64(v>>30), low+int64(v&(1<<30-1))
		}
	}
	return schema.Seconds((float64(high)*(1<<30) + float64(low)) / float64(n) / 1e9)
}

// Zeros counts the values that are 0. After a question, it looks only at the parts that can hold one.
func (s *Sample) Zeros() (n int) {
	to := len(s.Values)
	for _, p := range s.parts {
		// A positive value in one part is no greater than any value of the next.
		if p.from > 0 && s.Values[p.from-1] > 0 {
			to = p.from
			break
		}
	}
	for _, v := range s.Values[:to] {
		if v == 0 {
			n++
		}
	}
	return n
}

// Spread is the distance between the quartiles.
func (s *Sample) Spread() trace.Nanos { return s.Percentile(0.75) - s.Percentile(0.25) }

// Distribution summarises the sample for the report.
func (s *Sample) Distribution() schema.Distribution {
	d := schema.Distribution{Count: schema.Known(s.Len())}
	if s.Len() > 0 {
		of := func(p float64) schema.Optional[schema.Seconds] { return schema.Known(s.Percentile(p).Seconds()) }
		d.Mean, d.P50, d.P90, d.P95, d.P99, d.Max = schema.Known(s.Mean()), of(0.5), of(0.9), of(0.95), of(0.99), of(1)
	}
	return d
}

// Enough is how many requests it takes to show a percentile or an attainment p with 95% confidence.
// It is unknown for p = 1, which no number of requests can show.
func Enough(p float64) schema.Optional[int] {
	if p >= 1 {
		return schema.Optional[int]{}
	}
	return schema.Known(int(math.Ceil(math.Log(0.05) / math.Log(p))))
}
