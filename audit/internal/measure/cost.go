package measure

import (
	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// bill counts what the attempts sent in the window are charged for.
type bill struct {
	requests, input, output schema.Optional[int]
}

// costOf divides the window's charges by the window's successes.
func costOf(a *account.Account) (cost schema.Cost) {
	b := bill{requests: a.AtCutoff.Success, output: a.Tally.OutputTokens}
	prices := a.Config.Cost
	if a.HasRows {
		cost.BilledRetries = billedRetries(a)
		if prices == (schema.Prices{}) {
			return cost
		}
		b = billRows(a)
	}
	hours := schema.Optional[float64]{}
	if seconds, ok := a.RunDuration().Get(); ok {
		hours = schema.Known(float64(seconds) / 3600)
	}
	total, priced := 0.0, false
	for _, charge := range []struct {
		price, amount schema.Optional[float64]
	}{
		{prices.PerHour, hours},
		{prices.PerRequest, scaled(b.requests, 1)},
		{prices.PerMillionInput, scaled(b.input, 1e-6)},
		{prices.PerMillionOutput, scaled(b.output, 1e-6)},
	} {
		if charge.price.Or(0) > 0 && !charge.amount.IsKnown() {
			return cost
		}
		total += charge.price.Or(0) * charge.amount.Or(0)
		priced = priced || charge.price.IsKnown()
	}
	each := func(n schema.Optional[int]) schema.Optional[float64] {
		if !priced || n.Or(0) <= 0 {
			return schema.Optional[float64]{}
		}
		return schema.Known(total / float64(n.Or(0)))
	}
	cost.PerSuccess, cost.PerGood = each(a.AtCutoff.Success), each(a.Work.AtCutoff.Good)
	return cost
}

func scaled(n schema.Optional[int], factor float64) schema.Optional[float64] {
	if !n.IsKnown() {
		return schema.Optional[float64]{}
	}
	return schema.Known(float64(n.Or(0)) * factor)
}

func billRows(a *account.Account) bill {
	c := a.Cohort
	var requests int
	var input, output account.Total
	for _, q := range c.Attempts() {
		for i := range q.Rows {
			if cohort.IsAttempt(q, i) && billed(c, q, i) {
				requests++
				input.Add(q.InputTokens.At(i))
				output.Add(q.OutputTokens.At(i))
			}
		}
	}
	for i, m := range c.Marks {
		if m&cohort.FollowedUp != 0 && c.Billed.At(i) != trace.False && !c.SentLate(i) {
			output.Add(c.OutputTokens.At(i))
		}
	}
	// Failures often have no count, but a success without one would be billed for nothing.
	b, enough := bill{requests: schema.Known(requests)}, max(min(a.AtCutoff.Success.Or(0), requests)*99/100, 1)
	if input.Rows >= enough {
		b.input = schema.Known(input.Sum)
	}
	if output.Rows >= enough {
		b.output = schema.Known(output.Sum)
	}
	return b
}

// billed reports whether an attempt in the window is charged for. Where its row doesn't say, every attempt that the
// service accepted is.
func billed(c *cohort.Cohort, q *cohort.Requests, attempt int) bool {
	sent := q.SentAt(attempt)
	if q.Outcome[attempt] == trace.Undispatched || (sent.Known() && (sent < c.Start || sent > c.Cutoff)) {
		return false
	}
	if flag := q.Billed.At(attempt); flag != trace.NoFlag {
		return flag == trace.True
	}
	return q.Outcome[attempt] != trace.Rejected
}

func billedRetries(a *account.Account) schema.Optional[int] {
	c := a.Cohort
	if !a.AtCutoff.Retries.IsKnown() || (c.Billed == nil && (len(c.Retries) > 0 || a.Config.Cost == schema.Prices{})) {
		return schema.Optional[int]{}
	}
	n := 0
	for _, i := range c.Retries {
		if billed(c, c.Joined, i) {
			n++
		}
	}
	return schema.Known(n)
}

// AssumesBilling reports whether the cost rests on the assumption about which attempts are charged for.
func (r *Run) AssumesBilling() bool {
	p := r.Config.Cost
	metered := p.PerRequest.Or(0)+p.PerMillionInput.Or(0)+p.PerMillionOutput.Or(0) > 0
	return metered && r.HasRows && r.Cohort.Billed == nil && r.Cost.PerSuccess.IsKnown() &&
		(r.Seen() > r.Eventual.Success.Or(0) || len(r.Cohort.Retries) > 0)
}
