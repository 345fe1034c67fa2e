package retold

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/figure"
	"github.com/traceaudit/traceaudit/schema"
)

// clue is a figure by which a run can be known again.
type clue struct {
	schema.Stated
	// recomputed means that we worked it out from rows, perhaps by another convention than the owner's.
	recomputed bool
	// byHand means that a person may have cut its digits off instead of rounding them.
	byHand bool
}

const (
	// mostDigits is what an unrounded figure counts for.
	mostDigits = 6
	// enoughDigits must agree in all, as they do in 45.3 and 22.9. Two runs seldom share so many by chance.
	enoughDigits = 4.5
	// byConvention is how far another way to take a percentile or a window may move a figure.
	byConvention = 0.05
	// loadRounding is how far two declarations of one rate may differ.
	loadRounding = 0.01
)

// plainMeans are those that everyone takes alike. Scripts differ in the tokens and chunks that a time per token counts.
var plainMeans = []string{"e2e.mean", "ttft.mean"}

// figuresOf returns what a run reports, and what its rows give besides. A zero or a count tells no run from another.
func figuresOf(run *schema.Run) map[string]clue {
	all := map[string]clue{}
	for name, rate := range map[string]schema.Optional[schema.Rate]{"throughput": run.Rates.Success, "output_throughput": run.Rates.OutputTokens} {
		all[name] = clue{Stated: schema.Stated{Value: float64(rate.Or(0))}, recomputed: true}
	}
	l := &run.Latency
	for timing, latency := range map[string]*schema.Latency{"e2e": &l.E2E, "ttft": &l.TTFT, "tpot": &l.TPOT, "itl": &l.ITL} {
		d := &latency.Success
		if !d.Mean.IsKnown() {
			d = &latency.Ended
		}
		for name, v := range figure.Statistics(*d) {
			all[timing+"."+name] = clue{Stated: schema.Stated{Value: float64(v.Or(0))}, recomputed: true}
		}
	}
	if run.Retold {
		clear(all)
	}
	for name, stated := range trace.FiguresOf(run.Config.Reported) {
		all[name] = clue{Stated: stated, byHand: OnPage(run)}
	}
	maps.DeleteFunc(all, func(name string, f clue) bool {
		return f.Value <= 0 || strings.HasPrefix(name, "counts.") || name == "error_rate"
	})
	return all
}

// reach is how far the unrounded value may lie from the figure.
func (f clue) reach() float64 {
	if f.byHand {
		return f.Step + f.Value*math.Pow10(-mostDigits)
	}
	return f.Step/2 + f.Value*math.Pow10(-mostDigits)
}

func (f clue) digits() float64 { return min(mostDigits, math.Log10(f.Value/f.Step)) }

// likeness is how the figures of two runs compare.
type likeness struct {
	// agreeing counts those that are the same to the digits printed, and digits sums those digits.
	agreeing int
	digits   float64
	// telling means that one of them is more than the request throughput, which any server gives that keeps up.
	telling bool
	// differing names those that can't be the same.
	differing []string
}

func compare(copied, original *member) (l likeness) {
	for _, name := range copied.names {
		a := copied.figures[name]
		b, shared := original.figures[name]
		switch gap := math.Abs(a.Value - b.Value); {
		case !shared:
		case gap <= a.reach()+b.reach():
			l.agreeing++
			l.digits += min(a.digits(), b.digits())
			l.telling = l.telling || name != "throughput"
		case !b.recomputed || slices.Contains(plainMeans, name) || gap > a.reach()+byConvention*b.Value:
			l.differing = append(l.differing, name)
		}
	}
	return l
}

// repeats reports whether the figures are those of one run. A page is typed by hand, so it may have slips among many
// figures that agree.
func (l likeness) repeats(onPage bool) bool {
	if onPage && len(l.differing) > 0 {
		return l.agreeing >= 3*len(l.differing) && l.digits >= 2*enoughDigits
	}
	return len(l.differing) == 0 && l.digits >= enoughDigits
}

// resembles reports whether the figures are those of one run, given that their page is known to restate runs.
func (l likeness) resembles() bool {
	const fewestDigits = 2
	return l.telling && l.digits >= fewestDigits && l.agreeing >= len(l.differing)
}

// toldApart reports whether something other than their figures shows two runs to be different, or to be asked about apart.
func toldApart(copied, original *schema.Run) bool {
	a, b := copied.Config.Arrival, original.Config.Arrival
	rateA, rateB := float64(a.Rate.Or(0)), float64(b.Rate.Or(0))
	return rateA > 0 && rateB > 0 && math.Abs(rateA-rateB) > loadRounding*rateB ||
		differ(a.Concurrency, b.Concurrency) ||
		differ(copied.Eventual.Success, original.Config.Reported.Counts.Success.Else(original.Eventual.Success)) ||
		copied.Files[0].Path == original.Files[0].Path && copied.Format == original.Format ||
		slices.ContainsFunc(copied.Files, func(f schema.File) bool { return f.Role == schema.ConfigFile && !slices.Contains(original.Files, f) })
}

func differ(a, b schema.Optional[int]) bool { return a.IsKnown() && b.IsKnown() && a != b }
