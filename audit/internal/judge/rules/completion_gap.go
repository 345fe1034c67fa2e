package rules

import (
	"github.com/traceaudit/traceaudit/audit/internal/judge/catalog"
	"github.com/traceaudit/traceaudit/audit/internal/measure"
	"github.com/traceaudit/traceaudit/audit/internal/measure/load"
	"github.com/traceaudit/traceaudit/schema"
)

var completionGap = Rule{
	About: catalog.CompletionGap,
	check: func(run *measure.Run) *finding {
		// Where all that was sent succeeded, a summary's shortfall is the one that rate-gap or completion-driven reports.
		saidElsewhere := run.Implied.Slow && run.Unsuccessful == 0 && (run.BlamesSending() || run.Dependence.Kind == load.CapSaturated)
		// So it is where the rows show too few sends, and nearly all of those succeeded.
		unsent := run.Offered.Missed && float64(run.Completion.Rate) >= (1-run.Limits.Completion)*float64(run.Offered.Rate)
		if !run.Completion.Short || saidElsewhere || unsent {
			return nil
		}
		intended := run.Rates.Intended.Or(0)
		subject := "Requests"
		if !run.Sends.Recorded && !run.Config.Window.Duration.IsKnown() {
			subject = "Even with the wait for the last answers left out, requests"
		}
		return found("%s succeeded at %v, which is %v of the intended %v.",
			subject, run.Completion.Rate, schema.Share(run.Completion.Rate/intended), intended).
			ask("Show the highest rate at which nearly every request succeeds.").at("arrival.rate", "arrival.mode")
	},
}
