package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/audit"
	"github.com/traceaudit/traceaudit/schema"
)

// engineTable has a row for each median TTFT, in milliseconds, at concurrency 1, 2 and so on. A median of 0 leaves its row out.
func engineTable(engine string, medians ...float64) string {
	text := "## " + engine + "\n\n| Concurrency | TTFT p50 (ms) | TTFT p90 (ms) | TPOT p50 (ms) |\n|---|---|---|---|\n"
	for i, median := range medians {
		if median > 0 {
			text += fmt.Sprintf("| %d | %.2f | %.2f | %.2f |\n", i+1, median, 1.1*median, median/7)
		}
	}
	return text + "\n"
}

func ttftBlock(requests int, ttft float64) string {
	return fmt.Sprintf("============ Serving Benchmark Result ============\nSuccessful requests: %d\nMean TTFT (ms): %.2f\n"+
		"Median TTFT (ms): %.2[2]f\nP99 TTFT (ms): %.2f\n==================================================\n", requests, ttft, 1.2*ttft)
}

func closedSummary(concurrency int, ttft float64) string {
	return fmt.Sprintf(`{"backend": "vllm", "model_id": "acme", "num_prompts": 400, "request_rate": "inf", "max_concurrency": %d, "duration": 400,
		"completed": 400, "total_input_tokens": 4000, "total_output_tokens": 4000, "request_throughput": 1.0,
		"median_ttft_ms": %.2f, "p90_ttft_ms": %.2f, "median_tpot_ms": %.2f}`, concurrency, ttft, 1.1*ttft, ttft/7)
}

func TestABaselineKnowsARunAgain(t *testing.T) {
	page := func(tables ...string) evidence { return evidence{"README.md": strings.Join(tables, "")} }
	log := func(blocks ...string) evidence { return evidence{"bench.log": strings.Join(blocks, "")} }
	sentAt := func(rate int, ttft float64) string {
		return fmt.Sprintf("$ vllm bench serve --request-rate %d --num-prompts 400\n", rate) + ttftBlock(400, ttft)
	}
	fast, slow := engineTable("Heron", 41.37, 52.19), engineTable("Ibis", 413.71, 521.93)
	one, two := closedSummary(1, 41.37), closedSummary(2, 52.19)
	raw := evidence{"c1.json": one, "c2.json": two}
	wrongPage := strings.Replace(fast, "52.19", "32.19", 1)
	for name, c := range map[string]struct {
		before, now evidence
		// want has the kinds of change, and the new findings that only a baseline or a write-up gives.
		want string
	}{
		"a line above the tables":           {page(fast, slow), page("Hello.\n\n", fast, slow), ""},
		"a row goes, and its twin is rerun": {page(fast, slow), page(engineTable("Heron", 41.37), engineTable("Ibis", 413.71, 525.11)), "changed removed evidence-removed"},
		"tables swap, and are rerun":        {page(fast, slow), page(engineTable("Ibis", 415.01), engineTable("Heron", 41.99)), "changed changed removed removed evidence-removed evidence-removed"},
		"another engine takes a table":      {page(fast, slow), page(engineTable("Stork", 141.37, 0), slow), "changed removed evidence-removed evidence-removed"},
		"a page moves, and a row doubles":   {page(fast), evidence{"results.md": engineTable("Heron", 41.37, 104.38)}, "changed regression"},
		"a page loses its table":            {page(fast).with("more.md", slow), page("Gone.\n").with("more.md", slow), "removed removed evidence-removed evidence-removed"},
		"a page gets its raw files":         {page(fast), page("Hello.\n\n", fast).with("c1.json", one).with("c2.json", two), "added added"},
		"short rows give way to raw files":  {page("| Concurrency | TTFT p50 (ms) |\n|---|---|\n| 1 | 41 |\n| 2 | 52 |\n| 4 | 67 |\n"), raw, "added added removed evidence-removed"},
		"a wrong page moves":                {page(wrongPage).with("c1.json", one).with("c2.json", two), evidence{"docs/a.md": wrongPage, "c1.json": one, "c2.json": two}, ""},
		"a page goes wrong":                 {page(fast).with("c1.json", one).with("c2.json", two), page(wrongPage).with("c1.json", one).with("c2.json", two), "published-mismatch"},
		"a block goes, and one is rerun":    {log(ttftBlock(400, 50), ttftBlock(400, 500)), log(ttftBlock(400, 505)), "changed removed evidence-removed"},
		"a block comes, and one is rerun":   {log(ttftBlock(400, 50)), log(ttftBlock(400, 500), ttftBlock(400, 51)), "added changed"},
		"a block doubles":                   {log(ttftBlock(400, 50), ttftBlock(400, 500)), log("\n", ttftBlock(400, 100), ttftBlock(400, 500)), "changed regression"},
		"a block of more requests":          {log(ttftBlock(400, 50)), log(ttftBlock(4000, 500)), "changed evidence-removed"},
		"a command is corrected":            {log(sentAt(2, 50), sentAt(3, 500)), log(sentAt(2, 50), sentAt(4, 500)), "changed"},
		"a command is added":                {log(sentAt(2, 50), ttftBlock(400, 500)), log(sentAt(2, 50), sentAt(4, 500)), "changed"},
		"a block gives way to another load": {log(sentAt(2, 50), sentAt(3, 500)), log(sentAt(2, 50), sentAt(4, 501)), "added removed evidence-removed"},
		"a rerun with a later date":         {evidence{"c1-20261201-101500.json": one}, evidence{"c1-20261202-093000.json": closedSummary(1, 83)}, "changed regression"},
		"a file of another engine":          {evidence{"tp2.json": one}, evidence{"tp4.json": closedSummary(1, 83)}, "added removed evidence-removed"},
		"a folder moves, and a run doubles": {raw, evidence{"old/c1.json": one, "old/c2.json": closedSummary(2, 105)}, "changed regression"},
		"a config hides a regression":       {evidence{"c1.json": one}, evidence{"c1.json": closedSummary(1, 83), "audit.yaml": "system: {hardware: H100}"}, "changed evidence-removed"},
		"a figure goes":                     {evidence{"c1.json": one}, evidence{"c1.json": strings.Replace(one, "p90_ttft_ms", "other", 1)}, "changed evidence-removed"},
		"a trace becomes a summary": {evidence{"c1.json": strings.Replace(one, "{", `{"ttfts": [`+strings.Repeat("0.04137, ", 399)+`0.04137], "itls": [`+
			strings.Repeat("[0.00591], ", 399)+`[0.00591]], "errors": [`+strings.Repeat(`"", `, 399)+`""],`, 1)}, evidence{"c1.json": one}, "changed evidence-removed"},
	} {
		t.Run(name, func(t *testing.T) {
			said := c.now.against(t, c.before, audit.Options{})
			var got []string
			for part := range strings.SplitSeq(said, "; ") {
				word, _, _ := strings.Cut(part, " ")
				if slices.Contains([]string{"added", "changed", "removed", "evidence-removed", "regression", "published-mismatch"}, word) || strings.HasSuffix(word, ":") {
					got = append(got, word)
				}
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got  %s\nwant %s", said, c.want)
			}
		})
	}
}

func TestAFindingAboutSeveralRunsIsNewOnce(t *testing.T) {
	light := evidence{"c1.json": closedSummary(1, 900)}
	cached := evidence{"c1.json": closedSummary(1, 900), "c2.json": closedSummary(2, 50), "c4.json": closedSummary(4, 60)}
	for name, text := range cached {
		cached[name] = strings.Replace(text, `"total_input_tokens": 4000`, `"total_input_tokens": 1600000`, 1)
	}
	if got := cached.against(t, light, audit.Options{}); !strings.Contains(got, "cache-reuse") {
		t.Errorf("a new fault is old: %s", got)
	}
	if got := cached.against(t, cached, audit.Options{}); got != "pass" {
		t.Errorf("an old fault is new: %s", got)
	}
}

func TestWhatAnEarlierReleaseMissedIsOld(t *testing.T) {
	wrong := func(median string) evidence {
		return evidence{}.load("bad", 500, 5, 0, "reported: {e2e: {p50: "+median+"}}")
	}
	blind := func(r *schema.Report) { r.ToolVersion, r.Runs[0].Findings = "0.1.0", nil }
	if got := wrong("50ms").against(t, wrong("50ms"), audit.Options{}, blind); got != "pass" {
		t.Errorf("with the same files: %s", got)
	}
	if got := wrong("40ms").against(t, wrong("50ms"), audit.Options{}, blind); !strings.Contains(got, "figure-mismatch") {
		t.Errorf("with other files: %s", got)
	}
}

func TestAnUntouchedLogHasNoNewFindingsWhenTheLastResultFileGoes(t *testing.T) {
	log := func() evidence { return evidence{"bench.log": ttftBlock(300, 500)} }
	got := log().against(t, log().with("c1.json", closedSummary(1, 41.37)), audit.Options{})
	if want := "pass; removed c1.json; evidence-removed"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
