package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// times draws values with a chosen range, so that some lists are full of ties.
func times(t *rapid.T, label string) []trace.Nanos {
	limit := rapid.SampledFrom([]int64{1, 50, 1e9, int64(trace.MaxTime)}).Draw(t, label+" limit")
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, label+" seed"), 0))
	values := make([]trace.Nanos, rapid.OneOf(rapid.IntRange(1, 3000), rapid.IntRange(30_000, 40_000)).Draw(t, label+" length"))
	for i := range values {
		values[i] = trace.Nanos(random.Int64N(2*limit) - limit)
	}
	return values
}

func TestOrderStatisticsAgreeWithASort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values, others := times(t, "values"), times(t, "others")
		sorted := slices.Sorted(slices.Values(values))
		want := slices.Sorted(slices.Values(others))
		got := slices.Clone(others)
		SortTimes(got)
		if !slices.Equal(got, want) {
			t.Fatal("sortTimes left the times unsorted")
		}
		union := slices.Sorted(slices.Values(slices.Concat(values, others)))
		s := &Sample{Values: values}
		both := Union{s, &Sample{Values: others}}
		for range rapid.SampledFrom([]int{8, 8, 8, 8, 8, 100, 100, 1500}).Draw(t, "questions") {
			if k := rapid.IntRange(0, len(values)-1).Draw(t, "k"); s.at(k) != sorted[k] {
				t.Fatalf("at(%d) = %d, want %d", k, s.at(k), sorted[k])
			}
			if k := rapid.IntRange(0, len(union)-1).Draw(t, "k"); both.At(k) != union[k] {
				t.Fatalf("the union's At(%d) = %d, want %d", k, both.At(k), union[k])
			}
		}
		if want := CountBelow(sorted, 1) - CountBelow(sorted, 0); s.Zeros() != want {
			t.Fatalf("%d values are 0, want %d", s.Zeros(), want)
		}
	})
}

func TestRank(t *testing.T) {
	for _, c := range []struct {
		p       float64
		n, want int
	}{{0.5, 4, 1}, {0.5, 5, 2}, {0.99, 100, 98}, {0.99, 101, 99}, {0.07, 100, 6}, {0, 9, 0}, {1, 9, 8}} {
		if got := Rank(c.p, c.n); got != c.want {
			t.Errorf("rank(%v, %d) = %d, want %d", c.p, c.n, got, c.want)
		}
	}
}

func TestResolution(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, tick := range []trace.Nanos{trace.Microsecond, trace.Millisecond, 15_625_000, trace.Second} {
		clock := SortedTimes(500, func(int) trace.Nanos { return trace.Nanos(random.Int64N(20e9)) / tick * tick })
		if got := Resolution(clock); got != tick {
			t.Errorf("a tick of %d ns is taken for %d ns", tick, got)
		}
	}
}

func TestChanceOfALongSpan(t *testing.T) {
	// One exponential gap passes its mean with chance 1/e, and two pass theirs with 3/e².
	poisson := Renewal{Rate: 2, CV: 1}
	for _, c := range [][3]float64{{1, 0.5, 1 / math.E}, {2, 1, 3 / (math.E * math.E)}, {1e6, 5e5 + 1500, 0.00136}} {
		if got := poisson.AtLeast(c[0], c[1]); math.Abs(got/c[2]-1) > 0.01 {
			t.Errorf("%v gaps in at least %v s: got %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

func TestAnHonestCVIsRarelyUnlikely(t *testing.T) {
	const runs, alpha = 4000, 0.001
	for _, cv := range []float64{0.5, 1, 2, 4} {
		for _, n := range []int{25, 200} {
			gaps, alarms := make([]float64, n), 0
			draw := distuv.Gamma{Alpha: 1 / (cv * cv), Beta: 1, Src: rand.NewPCG(uint64(n), 7)}
			for range runs {
				for i := range gaps {
					gaps[i] = draw.Rand()
				}
				if mean, deviation := stat.PopMeanStdDev(gaps, nil); (Renewal{CV: cv}).CVIsUnlikely(deviation/mean, float64(n), alpha) {
					alarms++
				}
			}
			if alarms > 2*alpha*runs {
				t.Errorf("CV %v, %d gaps: %d alarms in %d runs", cv, n, alarms, runs)
			}
		}
	}
}
