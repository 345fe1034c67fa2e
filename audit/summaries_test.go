package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/schema"
)

// servingResult is a vLLM result whose answers have 11 tokens, and take 0.1 s + 10 x 10 ms.
func servingResult(requests int, duration float64, more string) evidence {
	return evidence{"r.json": fmt.Sprintf(`{"num_prompts": %d, "completed": %[1]d, "duration": %g, "total_input_tokens": %d,
		"total_output_tokens": %d, "mean_ttft_ms": 100, "mean_tpot_ms": 10, %s}`, requests, duration, 89*requests, 11*requests, more)}
}

// servingBlock is what vLLM prints of the same run, after the lines before.
func servingBlock(before string, requests int, duration float64, more ...string) evidence {
	return evidence{"r.log": fmt.Sprintf("%s\n============ Serving Benchmark Result ============\nSuccessful requests: %d\nFailed requests: 0\n"+
		"Benchmark duration (s): %.2f\nTotal input tokens: %d\nTotal generated tokens: %d\nMean TTFT (ms): 100.00\nMean TPOT (ms): 10.00\n%s\n%s\n",
		before, requests, duration, 89*requests, 11*requests, strings.Join(more, "\n"), strings.Repeat("=", 50))}
}

func resultsTable(header, row string) evidence { return evidence{"r.csv": header + "\n" + row + "\n"} }

// recountedResult is an SGLang result that counts 10,000 tokens in 10 s.
func recountedResult(inText int) evidence {
	return evidence{"r.jsonl": fmt.Sprintf(`{"backend": "sglang", "request_rate": Infinity, "completed": 100, "duration": 10, "total_input_tokens": 500, `+
		`"total_output_tokens": 10000, "total_output_tokens_retokenized": %d, "output_throughput": 1000}`, inText)}
}

func impliedLoadCases() []ruleCase {
	result := func(duration float64) evidence { return servingResult(10000, duration, `"request_rate": 100`) }
	block := func(duration float64) evidence { return servingBlock("Traffic request rate: 100.0", 10000, duration) }
	paced := func(row string) evidence {
		return resultsTable("Target QPS,Successful requests,Throughput (req/s),Mean latency (s),Max latency (s)", row)
	}
	capped := func(limit int) evidence {
		return servingResult(400, 20, fmt.Sprintf(`"request_rate": 50, "max_concurrency": %d`, limit))
	}
	cappedBlock := func(duration float64) evidence {
		return servingBlock("Traffic request rate: 50.0\nMaximum request concurrency: 4", 400, duration)
	}
	users := func(row string) evidence { return resultsTable("Concurrency,Throughput (req/s),Mean latency (s)", row) }
	counted := func(row string) evidence {
		return resultsTable("Concurrency,Successful requests,Throughput (req/s),Mean latency (s)", row)
	}
	return []ruleCase{
		{"rate-gap", "a result's duration", result(108), schema.Warning, "took 108 s, though sending them at 100/s takes about 100 s", result(103)},
		{"rate-gap", "a block's duration", block(108), schema.Warning, "or less", block(103)},
		{"rate-gap", "a duration that is too short", result(90), schema.Warning, "111/s or more", result(98)},
		{"rate-gap", "a table, or its straggler", paced("100,10000,91.0,0.2,0.5"), schema.Warning, "or less", paced("100,10000,91.0,0.2,9.5")},
		{"completion-driven", "a cap, by TTFT and TPOT", capped(4), "", "a mean of 4 were in flight under a cap of 4", capped(6)},
		{"completion-driven", "a cap in a block", cappedBlock(20), "", "cap of 4", cappedBlock(9)},
		{"concurrency-mismatch", "a table's rates", users("8,40.0,0.025"), "", "not the declared 8", users("8,40.0,0.15")},
		{"concurrency-mismatch", "a rate of one digit", users("8,1.0,3.0"), "", "not the declared 8", users("8,1,3")},
		{"concurrency-mismatch", "a table's count", counted("8,800,40.0,0.150"), "", "not the declared 8", counted("8,800,40.0,0.190")},
	}
}

func summaryFigureCases() []ruleCase {
	total := func(rate string) evidence {
		return servingResult(100, 10, `"request_rate": 10, "total_token_throughput": `+rate)
	}
	printed := func(line string) evidence { return servingBlock("", 100, 10, line) }
	timed := func(row string) evidence {
		return resultsTable("Concurrency,Duration (s),P50 latency (s),P99 latency (s)", row)
	}
	totals := func(rate string) evidence {
		return resultsTable("Concurrency,Duration (s),Total output tokens,Output tok/s", "4,12,1200,"+rate)
	}
	k6 := func(longest int) evidence {
		return evidence{"summary.json": fmt.Sprintf(`{"metrics": {"http_reqs": {"count": 500, "rate": 100}, "iterations": {"count": 500},
			"http_req_duration": {"avg": 60, "max": %d}}}`, longest)}
	}
	aggregate := func(pools bool, total int) evidence {
		return evidence{"agg.json": fmt.Sprintf(`[{"hw": "x", "conc": 4, "isl": 900, "osl": 100, "disagg": %t, "tput_per_gpu": %d.5,
			"input_tput_per_gpu": 900.25, "output_tput_per_gpu": 100.25, "median_ttft": 0.123, "p99_ttft": 0.234, "median_e2el": 1.234}]`, pools, total)}
	}
	perGPU := func(total string) evidence {
		return resultsTable("Concurrency,Mean TTFT (ms),Input tok/s per GPU,Output tok/s per GPU,Total tok/s per GPU", "4,12.5,90,10,"+total)
	}
	recountedBlock := func(inText string) evidence {
		return servingBlock("", 100, 10, "Total generated tokens (retokenized): "+inText, "Output token throughput (tok/s): 110.00")
	}
	return []ruleCase{
		{"figure-mismatch", "a result's total rate", total("2000"), "", "total throughput is 2,000", total("1000")},
		{"figure-mismatch", "a total that is the output alone", total("500"), "", "total throughput", total("110")},
		{"figure-mismatch", "a block's total rate", printed("Total Token throughput (tok/s): 1100.00"), "", "total throughput",
			printed("Total Token throughput (tok/s): 1000.40")},
		{"figure-mismatch", "a duration in whole seconds", totals("106.0"), "", "output throughput", totals("104.0")},
		{"figure-mismatch", "k6's latency outlasts the run", k6(9000), "", "the whole run lasted 5 s", k6(5000)},
		{"figure-mismatch", "a block's latency outlasts the run", printed("P99 TTFT (ms): 12000.00"), "", "whole run", printed("P99 TTFT (ms): 9000.00")},
		{"figure-mismatch", "a table's duration may be that of sending", timed("4,12.4,2.0,30.0"), "", "whole run", timed("4,12,2.0,30.0")},
		{"figure-mismatch", "a table's percentiles", timed("4,12.4,2.4,2.2"), "", "below the reported p50", timed("4,12.4,2.4,2")},
		{"figure-mismatch", "one pool of GPUs", aggregate(false, 500), "", "add up to 1,00", aggregate(false, 1000)},
		{"figure-mismatch", "two pools of GPUs", aggregate(true, 1200), "", "for each GPU", aggregate(true, 500)},
		{"figure-mismatch", "a table's rates for each GPU", perGPU("104"), "", "add up to 100", perGPU("101")},
		{"inflated-throughput", "a result's recount", recountedResult(3000), schema.Warning, "30% of them", recountedResult(8500)},
		{"inflated-throughput", "a block's recount", recountedBlock("550"), schema.Warning, "which gives 55", recountedBlock("11")},
		{"short-output", "answers with no text", recountedResult(100), "", "The two disagree", recountedResult(3000)},
	}
}

func TestOneCauseInASummaryGivesOneFinding(t *testing.T) {
	related := []string{"rate-gap", "completion-gap", "completion-driven", "inflated-throughput", "short-output", "figure-mismatch"}
	for want, files := range map[string]evidence{
		"rate-gap":            servingResult(400, 20, `"request_rate": 50`),
		"completion-driven":   servingResult(400, 20, `"request_rate": 50, "max_concurrency": 4`),
		"completion-gap":      servingResult(400, 20, `"request_rate": 50, "p99_ttft_ms": 12000`),
		"inflated-throughput": recountedResult(3000),
	} {
		var got []string
		for _, f := range files.run(t).Findings {
			if slices.Contains(related, f.Rule) {
				got = append(got, f.Rule)
			}
		}
		if !slices.Equal(got, []string{want}) {
			t.Errorf("got %v, want %s alone", got, want)
		}
	}
}

func TestATimeOfSendingThatIsOnlyInferredIsNotToldAsMeasured(t *testing.T) {
	queued := servingResult(50, 200, `"request_rate": 10, "median_e2el_ms": 120000, "median_ttft_ms": 100000`).
		with("audit.yaml", "summary: r.json\nclaims: [{id: peak, arrival: {mode: open, rate: 10/s}, slo: {ttft: 500s}}]\n")
	behind := servingResult(400, 20, `"request_rate": 50, "p99_ttft_ms": 12000`)
	if gap, _ := findingOf(behind.run(t), "completion-gap"); !strings.HasPrefix(gap.Message, "Even with the wait for the last answers left out, requests") {
		t.Errorf("completion-gap says %q", gap.Message)
	}
	if reason := queued.run(t).Claims[0].Reason; strings.Contains(reason, "ending lasted") || !strings.Contains(reason, "ending was brief") {
		t.Errorf("the claim's reason is %q", reason)
	}
}
