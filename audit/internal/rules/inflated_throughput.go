package rules

import (
	"github.com/traceaudit/traceaudit/audit/internal/measure"
	"github.com/traceaudit/traceaudit/schema"
)

var inflatedThroughput = Rule{
	ID:    "inflated-throughput",
	Level: schema.Error,
	Fires: "A reported success rate is over 2% above the true one, and is the target, counts requests that did not " +
		"succeed, or counts late completions in the window.",
	Why:  "A buyer sizes a purchase by this number.",
	Mend: "Divide the successes that ended in a stretch of time by the length of that stretch.",
	gist: "the reported throughput is inflated",
	check: func(run *measure.Run) *finding {
		inflated := figuresWhere(run, func(f measure.Figure) bool { return f.Kind == measure.RateFigure && f.Status == schema.Misleading })
		if len(inflated) == 0 {
			return nil
		}
		reported, truth := apart(inflated[0])
		f := found("The reported %s of %s is %s. What really succeeded gives %s.", spoken(inflated[0]), reported, inflated[0].Basis, truth)
		if len(inflated) > 1 {
			f.and("The same holds for %s.", others(inflated))
		}
		return f.ask("Correct the %s to %s, or show how %s comes about.", spoken(inflated[0]), truth, reported).at(reportedKeys(inflated[0])...)
	},
}
