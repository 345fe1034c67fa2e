package audit_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/audit"
	"github.com/traceaudit/traceaudit/audit/internal/judge/catalog"
	"github.com/traceaudit/traceaudit/schema"
)

// ruleCase is evidence that fires a rule, and the nearest evidence that must not.
type ruleCase struct {
	rule, name string
	fires      evidence
	// level is the finding's severity, where it isn't the rule's usual one.
	level    schema.Severity
	says     string
	nearMiss evidence
}

const vllmSummary = `{"num_prompts": 100, "completed": 100, "duration": 10.5, "request_rate": 10, "request_throughput": 9.5238}`

func loadCases() []ruleCase {
	behindCap := func(duration, latency string) evidence {
		return evidence{"r.json": `{"num_prompts": 400, "completed": 400, "request_rate": 10, "max_concurrency": 4, "duration": ` +
			duration + `, "mean_e2el_ms": ` + latency + `}`}
	}
	return []ruleCase{
		{"mode-unstated", "no mode", traced(paced(20, 10), ""), "", "Nothing that was read says", traced(paced(20, 10), constant10)},
		{"mode-unstated", "no rate", traced(paced(20, 10), "arrival: {mode: open}"), "", "no rate", traced(paced(20, 10), "arrival: {mode: schedule}")},
		{"mode-unstated", "no concurrency", traced(paced(20, 10), "arrival: {mode: closed}"), "", "no concurrency", traced(paced(20, 10), closed4)},
		{"declaration-conflict", "another rate", evidence{"r.json": vllmSummary, "audit.yaml": "arrival: {rate: 20}"}, "", "20/s",
			evidence{"r.json": vllmSummary, "audit.yaml": "arrival: {rate: 600/min}"}},
		{"mapping-conflict", "a failure called a success",
			traced(paced(20, 10).set(3, 4, "outcome", "failed"), constant10+"columns: {outcome: {values: {failed: success}}}"), "", `turns "failed"`,
			traced(paced(20, 10).set(3, 4, "outcome", "FINE"), constant10+"columns: {outcome: {values: {FINE: success}}}")},
		{"completion-driven", "a loop called open", traced(looped(500, 4, 0).without("session_id"), "arrival: {mode: open, rate: 20}"), "", "stopped at 4",
			traced(poisson(2000, 300), "arrival: {mode: open, rate: 300}")},
		{"completion-driven", "sessions that think", traced(looped(500, 4, 0.5), "arrival: {mode: open, rate: 5.7}"), "", "each of 4 sessions",
			traced(looped(500, 4, 0.5), "arrival: {mode: closed, concurrency: 4, think_time: 500ms}")},
		{"completion-driven", "a full cap, with no send times", behindCap("100", "990"), "", "cap of 4", behindCap("41", "350")},
		{"concurrency-mismatch", "more", traced(looped(200, 5, 0), closed4), "", "Up to 5", traced(looped(200, 4, 0), closed4)},
		{"concurrency-mismatch", "fewer", traced(looped(200, 4, 0.2), closed4), "", "not the declared 4",
			traced(looped(200, 4, 0.2), "arrival: {mode: closed, concurrency: 4, think_time: 200ms}")},
		{"pattern-mismatch", "even, called Poisson", traced(paced(200, 10), poisson10), "", "smoother", traced(poisson(200, 10), poisson10)},
		{"pattern-mismatch", "Poisson, called even", traced(poisson(200, 10), constant10), "", "more uneven",
			traced(paced(200, 10).each(50, 100, sendLater(0.04)), constant10)},
		{"rate-gap", "constant", traced(paced(500, 9.7), constant10), "", "3% below", traced(paced(500, 9.85), constant10)},
		{"rate-gap", "too fast", traced(paced(500, 11), constant10), "", "10% above", traced(paced(500, 10.1), constant10)},
		{"rate-gap", "Poisson, beyond chance", traced(poisson(2000, 8.5), poisson10), "", "too much to be chance", traced(poisson(100, 8.5), poisson10)},
		{"rate-gap", "a stipulated count",
			traced(poisson(970, 103), "arrival: {mode: open, rate: 100, requests: 1000}\nwindow: {duration: 10s}"), "", "97/s",
			traced(poisson(970, 103), "arrival: {mode: open, rate: 100}\nwindow: {duration: 10s}")},
		{"late-dispatch", "recorded", traced(paced(200, 10).scheduled().each(50, 53, sendLater(0.08)), constant10), "", "3 of 200",
			traced(paced(200, 10).scheduled().each(50, 52, sendLater(0.08)), constant10)},
		{"late-dispatch", "rebuilt", traced(paced(200, 10).each(50, 60, sendLater(0.08)), constant10), "", "worked out from the declared load", traced(paced(5000, 9.9), constant10)},
		{"failed-requests", "one in a hundred", traced(paced(200, 10).each(50, 52, reject), constant10), "", "2 of 200 requests sent (1%) were rejected",
			traced(paced(201, 10).each(50, 52, reject), constant10)},
		{"failed-requests", "cancelled in mid-run", traced(paced(50, 10).set(20, 21, "outcome", "cancelled"), constant10), "", "was cancelled",
			traced(paced(50, 10).set(49, 50, "outcome", "cancelled"), constant10)},
		{"failed-requests", "sent and ended", traced(paced(50, 10).each(20, 22, reject).set(30, 31, "outcome", "timeout"), constant10), "",
			"2 were rejected and 1 timed out", traced(paced(50, 10).scheduled().each(20, 25, withhold).each(45, 50, abandon), constant10)},
		{"failed-requests", "a summary's counts", evidence{"r.json": strings.Replace(vllmSummary, `"completed": 100`, `"completed": 90`, 1)}, "", "10 of 100",
			evidence{"r.json": vllmSummary}},
		{"failed-requests", "a summary's error rate", evidence{"audit.yaml": constant10 + "reported: {error_rate: 0.03}"}, "", "3%",
			evidence{"audit.yaml": constant10 + "reported: {error_rate: 0.009}"}},
		{"completion-gap", "shedding", traced(paced(200, 10).each(100, 125, reject), constant10), "", "8.79/s",
			traced(paced(200, 10).each(100, 115, reject), constant10)},
		{"backlog-growth", "a queue", traced(paced(1000, 10).queued(0.03), constant10), "", "grew", traced(paced(1000, 10).queued(0.001), constant10)},
	}
}

func ledgerCases() []ruleCase {
	counts := func(c string) string { return constant10 + "reported: {counts: {" + c + "}}" }
	followed := func(later string) evidence {
		return traced(paced(20, 10).each(19, 20, abandon), constant10+"follow_up: later.jsonl").with("later.jsonl", later)
	}
	const settled = `{"request_id": "r19", "outcome": "success", "ended_at": 9}`
	retried := func(attempt int) evidence {
		return traced(append(paced(20, 10).each(3, 4, reject).set(0, 20, "attempt", 1),
			rows{request(3, 0.5, 0.1)}.set(0, 1, "attempt", attempt)...), constant10)
	}
	return []ruleCase{
		{"count-mismatch", "against the rows", traced(paced(20, 10), counts("success: 21")), "", "the rows give 20",
			traced(paced(20, 10).each(0, 2, reject), counts("success: 18, failed: 2"))},
		{"count-mismatch", "against each other", evidence{"audit.yaml": counts("dispatched: 10, success: 9, failed: 2")}, "", "add up to 11",
			evidence{"audit.yaml": counts("dispatched: 10, success: 8, failed: 2")}},
		{"count-mismatch", "more than declared", traced(paced(110, 10), "arrival: {mode: open, rate: 10, requests: 100}"), "", "only 100",
			traced(paced(101, 10), "arrival: {mode: open, rate: 10, requests: 100}")},
		{"count-mismatch", "a stranger", followed(`{"request_id": "x", "outcome": "success"}`), "", "doesn't have", followed(settled)},
		{"count-mismatch", "a changed outcome", followed(`{"request_id": "r1", "outcome": "failed"}`), "", "changes",
			followed(`{"request_id": "r1", "outcome": "success"}`)},
		{"missing-rows", "a gap", traced(append(paced(100, 10)[:40], paced(100, 10)[43:]...), ""), "", "3 of 100", traced(paced(100, 10)[3:], "")},
		{"undispatched", "rows", traced(paced(100, 10).scheduled().each(40, 41, withhold), constant10), "", "1 of 100",
			traced(paced(99, 10), constant10+"window: {duration: 10s}")},
		{"unfinished", "no follow-up", traced(paced(20, 10).each(19, 20, abandon), constant10), "", "1 of 20", followed(settled)},
		{"outcomes-unrecorded", "no column", traced(paced(20, 10).without("outcome"), constant10), "", "doesn't say",
			traced(paced(20, 10).without("outcome").set(0, 20, "http_status", 200), constant10)},
		{"duplicate-id", "the same attempt", retried(1), "", "1 row repeats", retried(2)},
		{"retries", "a second attempt", retried(2), "", "20 requests took 1 retry", traced(paced(20, 10).set(0, 20, "attempt", 1), constant10)},
		{"time-order", "an early end", traced(paced(20, 10).set(5, 6, "ended_at", 0.4), constant10), "", "1 request has",
			traced(paced(20, 10).set(5, 6, "ended_at", 0.525), constant10)},
		{"no-trace", "a summary", evidence{"r.json": vllmSummary}, "", "only summary", traced(paced(20, 10), constant10)},
	}
}

func workCases() []ruleCase {
	firstTokenAfter := func(seconds func(sent float64) float64) evidence {
		return traced(paced(50, 10).each(0, 50, func(r row) { r["first_token_at"] = r.time("dispatched_at") + seconds(r.time("dispatched_at")) }), constant10)
	}
	const disclosed = "run: {tool_version: '1', command: x, region: eu, client_location: eu, proxy: false}\n" +
		"system: {model: m, revision: r, precision: fp8"
	return []ruleCase{
		{"false-success", "no output", traced(paced(20, 10).set(0, 2, "output_tokens", 0), constant10), "", "2 returned no output",
			traced(paced(20, 10).set(0, 20, "output_tokens", 0), constant10)},
		{"false-success", "an error", traced(paced(20, 10).set(0, 1, "error", "boom"), constant10), "", "1 came with an error",
			traced(paced(20, 10).set(0, 1, "error", ""), constant10)},
		{"short-output", "declared", traced(paced(20, 10), constant10+"workload: {output_tokens: 14}"), "", "11 tokens",
			traced(paced(20, 10), constant10+"workload: {output_tokens: 13}")},
		{"implausible-timing", "one value", firstTokenAfter(func(float64) float64 { return 0.03 }), "", "30 ms in all 50",
			firstTokenAfter(func(sent float64) float64 { return 0.03 + sent/1e3 })},
		{"implausible-timing", "too early", firstTokenAfter(func(sent float64) float64 { return 0.001 + sent/1e4 }), "", "too soon",
			firstTokenAfter(func(sent float64) float64 { return 0.011 + sent/1e4 })},
		{"undisclosed", "no hardware", traced(paced(20, 10), disclosed+"}"), "", "Not declared: hardware.", traced(paced(20, 10), disclosed+", hardware: h}")},
	}
}

func figureCases() []ruleCase {
	// The 100 successes take 100 to 149 ms, each twice. With 50 rejections of 2 ms, the 75th of all is 112 ms.
	shedding := func(reported string) evidence {
		return traced(paced(150, 10).each(100, 150, reject), constant10+"reported: {"+reported+"}")
	}
	clean := func(n int, config string) evidence { return traced(paced(n, 10), constant10+config) }
	claim := func(keys string) evidence {
		return clean(400, "claims: [{id: need, arrival: {mode: open, rate: "+keys+"}]")
	}
	summary := func(reported string) evidence {
		return evidence{"audit.yaml": closed4 + "reported: {" + reported + "}"}
	}
	const p50 = "reported: {e2e: {p50: 124ms}}"
	return []ruleCase{
		{"success-only-latency", "unlabelled", shedding("e2e: {p50: 124ms}"), "", "only that 33.3%", clean(100, p50)},
		{"success-only-latency", "labelled", shedding("e2e: {p50: 124ms}, population: success"), schema.Warning, "leaves out 50",
			shedding("e2e: {p50: 112ms}, population: ended")},
		{"success-only-latency", "under 1%", traced(paced(201, 10).each(200, 201, reject), constant10+p50), schema.Warning, "leaves out 1 ",
			traced(paced(201, 10).each(200, 201, reject), constant10)},
		{"mixed-latency", "rejections", shedding("e2e: {p50: 112ms}"), "", "alone it is 124 ms", shedding("e2e: {p50: 112ms}, population: ended")},
		{"mixed-latency", "unfinished as zero", traced(paced(150, 10).each(100, 150, abandon), constant10+"reported: {e2e: {mean: 83.0ms}}"), "", "as zero",
			traced(paced(150, 10).each(100, 150, abandon), constant10+"reported: {e2e: {mean: 124.5ms}}")},
		{"thin-tail", "p99", clean(199, "reported: {e2e: {p99: 149ms}}"), "", "takes 299", clean(200, "reported: {e2e: {p99: 149ms}}")},
		{"thin-tail", "a p99.9 that was picked", clean(400, "reported: {e2e: {p50: 124ms, p99.9: 149ms}}"), "", "takes 2,995",
			clean(400, "reported: {e2e: {p50: 124ms, p90: 144ms, p95: 147ms, p99: 149ms, p99.9: 149ms}}")},
		{"inflated-throughput", "the target", shedding("throughput: 10.0"), "", "the target rate", clean(500, "reported: {throughput: 10.0}")},
		{"inflated-throughput", "late completions",
			traced(paced(100, 10).each(80, 100, reject).each(70, 80, delay(5, "ended_at")), constant10+"window: {duration: 10s}\nreported: {throughput: 8.00}"), "", "late ones",
			traced(paced(100, 10).each(80, 100, reject).each(70, 80, delay(5, "ended_at")), constant10+"window: {duration: 10s}\nreported: {throughput: 7.00}")},
		{"figure-mismatch", "shaved", clean(100, "reported: {e2e: {p50: 121ms}}"), "", "gives 124 ms", clean(100, "reported: {e2e: {p50: 0.12s}}")},
		{"figure-mismatch", "an error rate of 0", shedding("error_rate: 0"), "", "33.3%", shedding("error_rate: 33%")},
		{"figure-mismatch", "out of order", summary("e2e: {p50: 300ms, p99: 200ms}"), "", "below the reported p50", summary("e2e: {mean: 400ms, p95: 300ms}")},
		{"figure-mismatch", "goodput above throughput", summary("throughput: 10.0, goodput: 11.0"), "", "above the rate", summary("throughput: 10.0, goodput: 10.0")},
		{"figure-mismatch", "more than the population can do", summary("throughput: 10.0, e2e: {mean: 500ms}"), "", "in flight",
			summary("throughput: 10.0, e2e: {mean: 400ms}")},
		{"capacity-unproven", "one load", clean(100, "reported: {capacity: 10}"), "", "no sweep", sweep("reported: {capacity: 10}")},
		{"goodput-undefined", "no SLO", clean(100, "reported: {goodput: 9.9}"), "", "9.9/s", clean(100, "reported: {goodput: 9.9}\nslo: {e2e: 1s}")},
		{"claim-contradicted", "too slow", claim("10}, slo: {e2e: 144.5ms}"), "", "90%", claim("10}, slo: {e2e: 150ms}")},
		{"claim-untested", "a higher rate", claim("11}"), "", "not 11/s", claim("10.5}")},
	}
}

// sweep is a system that serves 10/s and sheds at 20/s.
func sweep(config string) evidence {
	const system = "system: {name: s}\n"
	return evidence{
		"10/trace.jsonl": paced(400, 10).jsonl(), "10/audit.yaml": system + constant10 + config,
		"20/trace.jsonl": paced(400, 20).each(200, 400, reject).jsonl(),
		"20/audit.yaml":  system + "arrival: {mode: open, rate: 20, pattern: constant}\n" + config,
	}
}

func TestEveryRuleFiresAndHasANearMiss(t *testing.T) {
	untried := map[string]schema.Severity{}
	levels := map[string]schema.Severity{}
	for _, rule := range audit.Rules() {
		untried[rule.ID], levels[rule.ID] = rule.Level, rule.Level
	}
	for _, cases := range [][]ruleCase{loadCases(), steadyCases(), reuseCases(), timerCases(), streamCases(), ledgerCases(), workCases(), excludedCases(), declarationCases(), impliedLoadCases(), summaryFigureCases(), figureCases()} {
		for _, c := range cases {
			delete(untried, c.rule)
			if c.level == "" {
				c.level = levels[c.rule]
			}
			t.Run(c.rule+"/"+c.name, c.check)
		}
	}
	delete(untried, "unread-evidence") // It belongs to no run, and TestUnreadFilesWarn tries it.
	// The stages that relate runs try their own rules.
	maps.DeleteFunc(untried, func(id string, _ schema.Severity) bool {
		rule, _ := catalog.Find(id)
		return rule.Related
	})
	if len(untried) > 0 {
		t.Errorf("no case for %v", untried)
	}
}

func (c ruleCase) check(t *testing.T) {
	f, fired := findingOf(c.fires.run(t), c.rule)
	if !fired || f.Severity != c.level || !strings.Contains(f.Message, c.says) || f.Ask == "" || f.Location.Path == "" {
		t.Errorf("got %+v, want a located %s with an ask that says %q", f, c.level, c.says)
	}
	miss := c.nearMiss.report(t)
	if len(miss.Errors) > 0 || len(miss.Runs) == 0 {
		t.Fatalf("the near miss wasn't audited: %v", miss.Errors)
	}
	if f, fired := findingOf(miss.Runs[0], c.rule); fired {
		t.Errorf("the near miss fired: %s", f.Message)
	}
}
