package audit_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/schema"
)

// everyNth edits each nth row.
func (all rows) everyNth(n int, edit func(r row)) rows {
	for i := n - 1; i < len(all); i += n {
		edit(all[i])
	}
	return all
}

func warmUp(r row) { r["phase"] = "warmup" }

func failedWarmUp(r row) { reject(r); warmUp(r) }

func excludedCases() []ruleCase {
	const rule, open = "excluded-requests", "arrival: {mode: open, rate: 10}\n"
	run := func() rows { return paced(400, 10) }
	first20 := constant10 + "window: {duration: 20s}"
	slowly := delay(3, "ended_at")
	return []ruleCase{
		{rule, "failures labelled as warm-up", traced(run().everyNth(5, failedWarmUp), open), schema.Error, "in the middle",
			traced(run().each(0, 100, failedWarmUp), open)},
		{rule, "the tail labelled as warm-up", traced(run().everyNth(20, warmUp).everyNth(20, delay(0.15, "ended_at")), open), schema.Error, "took over",
			traced(run().everyNth(20, warmUp), open)},
		{rule, "an outage labelled as warm-up", traced(run().each(200, 240, failedWarmUp), open), schema.Error, "40 of the 40",
			traced(run().each(200, 400, sendLater(60)).each(200, 240, failedWarmUp), open)},
		{rule, "workers that warm up by themselves", traced(run().each(20, 40, failedWarmUp), open), "", "had begun",
			traced(run().each(20, 40, warmUp).each(20, 40, slowly), open)},
		{rule, "a window that ends before an outage", traced(run().each(250, 400, reject), first20), "", "150 of the 200",
			traced(run().everyNth(5, reject), first20)},
		{rule, "a window that ends before a hang", traced(run().each(250, 400, abandon), first20), "", "took over",
			traced(run().each(398, 400, abandon), first20)},
		{rule, "a window that ends before requests are given up", traced(run().set(250, 400, "outcome", "cancelled"), first20), "", "no good answer",
			traced(run().set(392, 400, "outcome", "cancelled"), first20)},
		{rule, "a window that starts after an outage", traced(run().each(150, 190, reject), constant10+"window: {start: 20}"), "", "40 of the 100",
			traced(run().each(0, 90, reject), constant10+"window: {start: 20}")},
	}
}

func declarationCases() []ruleCase {
	const result = `{"num_prompts": 100, "completed": 100, "duration": 100, "request_rate": 1, "request_throughput": 1.0, "p99_e2el_ms": 5300.0}`
	summed := func(config string) evidence { return evidence{"r.json": result, "audit.yaml": config} }
	p50 := func(figure string) evidence {
		return traced(paced(100, 10), constant10+"reported: {e2e: {p50: "+figure+"}}")
	}
	gamma := func(all rows, rate, cv float64) evidence {
		return traced(all, fmt.Sprintf("arrival: {mode: open, rate: %v, pattern: gamma, cv: %v}", rate, cv))
	}
	stalled := func() rows { return paced(400, 10).each(200, 400, sendLater(200)) }
	withheld := paced(100, 10).each(40, 50, withhold)
	inSeconds := func(ttft float64) rows {
		return paced(40, 1).without("first_token_at").set(0, 40, "ttft", ttft).each(0, 40, func(r row) { r["ended_at"] = r["dispatched_at"] })
	}
	checked := func(fails int) evidence {
		const summary = `{"metrics": {"http_reqs": {"count": 4}, "http_req_duration": {"avg": 1}, "checks": {"passes": 4, "fails": %d}}}`
		return evidence{"k6.json": fmt.Sprintf(summary, fails)}
	}
	thinking := func(users int) evidence {
		return traced(looped(400, 4, 0.2).without("session_id"), fmt.Sprintf("arrival: {mode: closed, concurrency: %d, think_time: 200ms}", users))
	}
	return []ruleCase{
		{"figure-mismatch", "a huge step", p50("{value: 0.01, step: 10}"), "", "gives 124 ms", p50("{value: 0.1, step: 10}")},
		{"figure-mismatch", "a step that can't give the figure", p50("{value: 0.101, step: 0.1}"), "", "gives 124 ms", p50("{value: 0.12, step: 0.02}")},
		{"figure-mismatch", "against the tool's own", summed("reported: {e2e: {p99: 810ms}}"), "", "r.json records 5.3", summed("reported: {e2e: {p99: 5s}}")},
		{"count-mismatch", "against the tool's own", summed("reported: {counts: {success: 99}}"), "", "r.json records 100", summed("reported: {counts: {success: 100}}")},
		{"count-mismatch", "more successes than rows", traced(paced(20, 10).without("outcome"), constant10+"reported: {counts: {success: 40}}"), "", "give 20",
			traced(paced(20, 10).without("outcome"), constant10+"reported: {counts: {success: 18}}")},
		{"declaration-conflict", "a window far longer than the run", summed("window: {duration: 1h}"), "", "a run of", summed("window: {duration: 100s}")},
		{"declaration-conflict", "a window far shorter than the run", summed("window: {duration: 10s}"), "", "a run of", summed("window: {duration: 90s}")},
		{"rate-gap", "a huge CV", gamma(paced(400, 10), 100, 50), "", "90% below", gamma(paced(400, 10), 10, 50)},
		{"rate-gap", "a huge CV, and few requests", gamma(paced(15, 10), 100, 50), "", "90% below", gamma(paced(15, 10), 10, 50)},
		{"rate-gap", "a CV that one stall makes", gamma(stalled(), 10, 17), "", "below", gamma(stalled(), 1.66, 17)},
		{"rate-gap", "a stall labelled as a burst", traced(stalled().set(190, 210, "phase", "burst"), constant10), "", "below",
			traced(paced(400, 10).set(190, 210, "phase", "burst"), constant10)},
		{"rate-gap", "only at the end", traced(poisson(2000, 10).each(1950, 2000, sendLater(60)), poisson10), schema.Warning, "two thirds", traced(poisson(2000, 10), poisson10)},
		{"time-order", "beyond a clock of whole seconds", traced(inSeconds(1.5), poisson10), "", "40", traced(inSeconds(0.5), poisson10)},
		{"script-faults", "failed checks", checked(3), "", "3 failed checks", checked(0)},
		{"undispatched", "a count that leaves them out", traced(withheld, "arrival: {mode: open, rate: 10, requests: 90}"), "", "10 of 100",
			traced(paced(90, 10), "arrival: {mode: open, rate: 10, requests: 90}")},
		{"concurrency-mismatch", "too few, though they think", thinking(100), "", "not the declared 100", thinking(4)},
	}
}

func TestAWindowDoesNotLengthenASummary(t *testing.T) {
	run := evidence{"r.json": vllmSummary, "audit.yaml": "window: {duration: 1h}"}.run(t)
	if got := run.Arrival.Observed.Duration; !got.Is(10) {
		t.Errorf("the load lasted %v, want 10 s", got)
	}
}

func TestAQueueDoesNotLengthenTheLoad(t *testing.T) {
	const queued, quick = `"median_e2el_ms": 350000, "p99_e2el_ms": 990000`, `"median_e2el_ms": 2000, "p99_e2el_ms": 4000`
	for name, c := range map[string]struct {
		fields, config string
		want           schema.Seconds
	}{
		"a queue":              {`"request_rate": 200, ` + queued, "", 5},
		"a queue and a window": {`"request_rate": 200, ` + queued, "window: {duration: 900s}", 5},
		"no latency":           {`"request_rate": 200`, "", 5},
		"a batch":              {`"request_rate": "inf", ` + queued, "", 0},
		"no load stated":       {queued, "", 10},
		"a load that was kept": {`"request_rate": 1, ` + quick, "", 998},
		"a window that filled": {`"request_rate": 1, ` + quick, "window: {duration: 1000s}", 1000},
		"a slow client":        {`"request_rate": 200, ` + quick, "", 992},
		"a closed loop":        {`"request_rate": "inf", "max_concurrency": 2, ` + quick, "", 998},
	} {
		summary := `{"num_prompts": 1000, "completed": 1000, "duration": 1000, "request_throughput": 1, ` + c.fields + `}`
		run := evidence{"r.json": summary, "audit.yaml": "version: 1\n" + c.config}.run(t)
		if got := run.Arrival.Observed.Duration.Or(0); got != c.want {
			t.Errorf("%s: the load lasted %v, want %v", name, got, c.want)
		}
	}
}

func TestAWindowThatTheRequestsDoNotFillGivesNoLength(t *testing.T) {
	const figures = "\nreported: {throughput: 10, e2e: {mean: 1s, max: 2s}, counts: {dispatched: 1000, success: 1000}}"
	for _, arrival := range []string{"{mode: open, rate: 10}", "{mode: closed, concurrency: 10}"} {
		for window, want := range map[string]schema.Seconds{"1h": 0, "100s": 100} {
			run := evidence{"audit.yaml": "arrival: " + arrival + "\nwindow: {duration: " + window + "}" + figures}.run(t)
			if got := run.Arrival.Observed.Duration.Or(0); got != want {
				t.Errorf("%s for %s: the load lasted %v, want %v", arrival, window, got, want)
			}
		}
	}
}

func TestOneRequestShowsNoLength(t *testing.T) {
	run := traced(paced(1, 10), constant10+"window: {duration: 30s}").run(t)
	if got := run.Arrival.Observed.Duration; got.IsKnown() {
		t.Errorf("the load lasted %v, want unknown", got)
	}
}

func TestACopiedScheduleDoesNotHideALoop(t *testing.T) {
	loop := looped(2000, 4, 0).without("session_id")
	schedule := "intended_at\n"
	for _, r := range loop {
		schedule += fmt.Sprintln(r.time("dispatched_at"))
	}
	run := traced(loop, "trace: trace.jsonl\narrival: {mode: schedule, schedule: due.csv}").with("due.csv", schedule).run(t)
	if _, fired := findingOf(run, "completion-driven"); !fired {
		t.Errorf("got only %+v", run.Findings)
	}
}

func TestAHedgeThatLostTakesNothingFromItsRequest(t *testing.T) {
	for _, c := range []struct {
		outcome    string
		took, want float64
	}{{"cancelled", 0.5, 1}, {"success", 2, 1}, {"success", 0.2, 0.7}} {
		hedge := rows{request(0, 0.5, c.took)}.set(0, 1, "attempt", 2).set(0, 1, "outcome", c.outcome)
		run := traced(append(rows{request(0, 0, 1)}.set(0, 1, "attempt", 1), hedge...), constant10).run(t)
		if got := run.Latency.E2E.Success.Max; !run.Eventual.Success.Is(1) || !run.Eventual.Retries.Is(1) || math.Abs(float64(got.Or(0))-c.want) > 1e-6 {
			t.Errorf("%+v: got %v with %+v", c, got, run.Eventual)
		}
	}
}

func TestAFollowUpTakesBackNoTime(t *testing.T) {
	for _, c := range []struct {
		outcome, later string
		want           float64
	}{
		{"timeout", `"attempt": 2, "outcome": "success", "e2e": 0.25`, 30.25},
		{"unfinished", `"outcome": "success", "e2e": 0.25`, 30},
		{"unfinished", `"outcome": "success", "e2e": 31`, 31},
		{"success", `"attempt": 2, "outcome": "cancelled", "e2e": 1`, 30},
	} {
		run := traced(rows{request(0, 0, 30)}.set(0, 1, "outcome", c.outcome), constant10+"follow_up: later.jsonl").
			with("later.jsonl", `{"request_id": "r0", `+c.later+"}").run(t)
		if got := run.Latency.E2E.Success.Max; !near(got, c.want) {
			t.Errorf("%+v: got %v with %+v", c, got, run.Eventual)
		}
	}
}

func TestAWindowCountsWhatWasInFlightAtItsStart(t *testing.T) {
	const config = constant10 + "window: {start: 10s, duration: 10s}\nslo: {e2e: 3s}\nreported: {goodput: 10.0/s}"
	run := traced(paced(400, 10).each(0, 400, func(r row) { r["ended_at"] = r.time("dispatched_at") + 2.05 }), config).run(t)
	if got := run.Rates; !near(got.Success, 10) || !near(got.Goodput, 10) || !near(got.OutputTokens, 110) || !run.Cohort.Success.Is(80) {
		t.Errorf("got %+v with %+v", got, run.Cohort)
	}
	if got := run.Figures[0]; got.Status != schema.Reproduced {
		t.Errorf("got %+v", got)
	}
}

// profileExport holds the requests of 30 s of sends that ended in that time. They take 1 to 6 s.
func profileExport(rate float64) evidence {
	var requests []string
	for i := range int(30 * rate) {
		sent := float64(i) / rate
		if end := sent + float64(1+i%6); end <= 30 {
			requests = append(requests, fmt.Sprintf(`{"timestamp": %.0f, "response_timestamps": [%.0f]}`, 1e12+sent*1e9, 1e12+end*1e9))
		}
	}
	return evidence{"profile_export.json": `{"experiments": [{"experiment": {"mode": "request_rate", "value": 10.0}, "requests": [` +
		strings.Join(requests, ",") + `], "window_boundaries": [1000000000000, 1030000000000]}], "version": "1"}`}
}

func TestAThinnedTailIsNoRateGap(t *testing.T) {
	for rate, want := range map[float64]bool{10: false, 8: true} {
		run := profileExport(rate).with("audit.yaml", constant10).run(t)
		if _, fired := findingOf(run, "rate-gap"); fired != want || math.Abs(float64(run.Rates.Dispatched.Or(0))-rate) > 0.01 {
			t.Errorf("at %v/s: got %v with %+v", rate, run.Rates.Dispatched, run.Findings)
		}
	}
}

func TestTheConfigCannotVouchForDroppedFailures(t *testing.T) {
	run := profileExport(10).with("audit.yaml", constant10+"reported: {counts: {failed: 0}}").run(t)
	if run.Eventual.Failed.IsKnown() || run.Figures[0].Status != schema.Unverifiable {
		t.Errorf("got %v failures, with %+v", run.Eventual.Failed, run.Figures)
	}
}
