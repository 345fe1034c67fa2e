package measure

import (
	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/load"
	"github.com/traceaudit/traceaudit/schema"
)

// attainment sorts the requests by the declared SLO, and without one by their success.
func attainment(a *account.Account) account.Attainment {
	if a.Config.SLO != (schema.SLO{}) {
		return a.Attain(a.Config.SLO)
	}
	return account.Attainment{Met: a.Eventual.Success.Or(0) - a.Work.False.Count, Missed: a.Unsuccessful + a.Work.False.Count, Open: a.Eventual.Unfinished.Or(0)}
}

// served is unknown while the open requests are more than a healthy run leaves in flight.
func served(r *Run, slo account.Attainment) schema.Optional[bool] {
	if r.Backlog.Grew.Is(true) {
		return schema.Known(false)
	}
	if !r.HasRows || !r.Eventual.Success.IsKnown() {
		return schema.Optional[bool]{}
	}
	inFlight := float64(r.Rates.Dispatched.Or(0)) * float64(r.Latency.E2E.Success.P99.Or(0))
	switch {
	case slo.Total() > 0 && slo.Best() < account.DefaultAttainment:
		return schema.Known(false)
	case slo.Met == 0 || r.Backlog.Rising || r.Backlog.Brief || r.Ceiling.Count > 0 || r.HidesFailures() || float64(slo.Open) > min(inFlight+load.LeastVisits, 0.1*float64(slo.Total())):
		return schema.Optional[bool]{}
	}
	return schema.Known(true)
}
