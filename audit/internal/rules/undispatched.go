package rules

import (
	"github.com/traceaudit/traceaudit/audit/internal/measure"
	"github.com/traceaudit/traceaudit/audit/internal/say"
	"github.com/traceaudit/traceaudit/schema"
)

var undispatched = Rule{
	ID:    "undispatched",
	Level: schema.Warning,
	Fires: "Intended requests were not sent by the cutoff.",
	Why: "A request that was never sent put no load on the service, so the run tested less than it declares. It is " +
		"no failure of the service.",
	Mend: "Repeat the run with room to send every request on schedule.",
	gist: "some requests went unsent",
	check: func(run *measure.Run) *finding {
		unsent, never := run.Cohort.Undispatched.Or(0), run.Eventual.Undispatched.Or(0)
		if unsent == 0 || run.UnsentByJitter() || run.RowsMissing() {
			return nil
		}
		when := "never sent"
		if never < unsent {
			when = "not sent by the cutoff"
		}
		return found("%s of %s intended requests %s %s. That is no failure of the service, but less load than declared.",
			say.Count(unsent), say.Count(run.Cohort.Intended.Or(0)), say.Verb(unsent, "was", "were"), when).
			ask("Explain why %s went unsent.", say.Of(unsent, "request")).at("arrival.requests", "arrival.rate")
	},
}
