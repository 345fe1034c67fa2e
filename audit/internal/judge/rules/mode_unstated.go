package rules

import (
	"github.com/traceaudit/traceaudit/audit/internal/judge/catalog"
	"github.com/traceaudit/traceaudit/audit/internal/judge/claims"
	"github.com/traceaudit/traceaudit/audit/internal/measure"
	"github.com/traceaudit/traceaudit/audit/internal/measure/load"
	"github.com/traceaudit/traceaudit/schema"
)

var modeUnstated = Rule{
	About: catalog.ModeUnstated,
	check: func(run *measure.Run) *finding {
		a := run.Config.Arrival
		var f *finding
		switch {
		case a.Mode == "":
			f = found("Nothing that was read says whether requests were sent at a set rate, or each after an earlier answer. " +
				"The figures mean different things in the two cases.")
			if run.Dependence.Kind != load.Independent {
				f.and("The sends look like a closed loop of %d, but only the run's owner can say what was intended.", run.Dependence.Level)
			}
			if run.ProposedNames != "" {
				f.and("If the path names the load, declare it with --set 'names=%s' --set arrival.mode=%s.", run.ProposedNames, run.ProposedMode)
			}
			return f.ask("%s", claims.AskForMode).at("arrival")
		case run.Habits.RateVaries:
			return nil
		case a.Mode == schema.Open && !a.Rate.IsKnown():
			f = found("The load is declared open, but no rate is given.").ask("State the intended request rate.")
		case a.Mode == schema.Closed && !a.Concurrency.IsKnown():
			f = found("The load is declared closed, but no concurrency is given.").ask("State how many requests were kept outstanding.")
		default:
			return nil
		}
		return f.at("arrival.mode")
	},
}
