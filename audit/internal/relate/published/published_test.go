package published

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/writeup"
	"github.com/traceaudit/traceaudit/schema"
)

// summary is a run that reports its output tokens per second, and the median and p99 of its TTFT in milliseconds.
func summary(name string, concurrency int, tokens, p50, p99 float64) schema.Run {
	run := schema.Run{Name: name, Format: "vllm", Files: []schema.File{{Path: name, SHA256: name}}, Figures: []schema.Figure{
		{Name: "output_throughput", Reported: tokens}, {Name: "ttft.p50", Reported: p50 / 1000}, {Name: "ttft.p99", Reported: p99 / 1000},
		{Name: "throughput", Reported: tokens / 100},
	}}
	run.Work.MeanInputTokens, run.Work.MeanOutputTokens = schema.Known(400.0), schema.Known(100.0)
	run.Arrival.Declared.Concurrency = schema.Known(concurrency)
	run.Eventual = schema.Counts{Dispatched: schema.Known(200), Success: schema.Known(200)}
	return run
}

func twoSystems() *schema.Report {
	return &schema.Report{Runs: []schema.Run{
		summary("wren/c2.json", 2, 212.46, 81.27, 133.58), summary("wren/c8.json", 8, 743.18, 152.63, 391.24), summary("wren/c32.json", 32, 1873.92, 466.81, 1288.37),
		summary("lark/c2.json", 2, 171.33, 97.45, 187.12), summary("lark/c8.json", 8, 566.74, 214.09, 512.66), summary("lark/c32.json", 32, 1249.28, 702.35, 2164.83),
	}, Studies: []schema.Study{{Runs: []int{0, 1, 2}}, {Runs: []int{3, 4, 5}}}}
}

func withPage(t testing.TB, report *schema.Report, text string, named bool) *schema.Report {
	t.Helper()
	w, err := writeup.Read(store.FromBytes("page.md", []byte(text)), named)
	if err != nil {
		t.Fatal(err)
	}
	report.WriteUps = append(report.WriteUps, w)
	return report
}

// markdown makes a table of rows whose cells are parted by bars.
func markdown(header string, rows ...string) string {
	return "|" + header + "|\n" + strings.Repeat("|-", strings.Count(header, "|")+1) + "|\n|" + strings.Join(rows, "|\n|") + "|\n"
}

// marks gives a sign for each number, and a space between lines.
func marks(report *schema.Report) string {
	signs := map[schema.PublishedStatus]string{schema.Agrees: "=", schema.Differs: "X", schema.Unbacked: "U", schema.Unchecked: "?"}
	var all strings.Builder
	for i, p := range report.Published {
		if i > 0 && p.Line != report.Published[i-1].Line {
			all.WriteString(" ")
		}
		all.WriteString(signs[p.Status])
	}
	return all.String()
}

const (
	plainHeader          = "Concurrency|Output tok/s|TTFT p50 (ms)|TTFT p99 (ms)"
	wren2, wren8, wren32 = "2|212.5|81.3|133.6", "8|743.2|152.6|391.2", "32|1,874|466.8|1288.4"
)

const drawnGrid = `┏━━━━━━━━━━━━━┳━━━━━━┳━━━━━━┓
┃ Concurrency ┃ Wren ┃ Lark ┃
┡━━━━━━━━━━━━━╇━━━━━━╇━━━━━━┩
│           2 │  212 │  171 │
│           8 │  743 │  567 │
└─────────────┴──────┴──────┘
`

func TestARerunIsNotTiedToItsLookAlike(t *testing.T) {
	const header = "Output tok/s|Req/s|TTFT p50 (ms)|TTFT p99 (ms)|TPOT p50 (ms)|TPOT p99 (ms)|ITL p50 (ms)|ITL p99 (ms)"
	for _, c := range []struct{ name, row, want string }{
		{"a rerun", "741.06|7.41|150.12|398.77|13.517|17.902|12.846|34.219", "????????"},
		{"a copy with slips", "743.18|7.43|150.12|398.77|13.517|17.902|12.846|34.219", "==??=?=="},
	} {
		report := twoSystems()
		report.Runs[1].Figures = append(report.Runs[1].Figures,
			schema.Figure{Name: "tpot.p50", Reported: 0.013517}, schema.Figure{Name: "tpot.p99", Reported: 0.017544},
			schema.Figure{Name: "itl.p50", Reported: 0.012846}, schema.Figure{Name: "itl.p99", Reported: 0.034219})
		Check(withPage(t, report, markdown(header, c.row), true), nil)
		if got := marks(report); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestStatuses(t *testing.T) {
	for _, c := range []struct{ name, page, want string }{
		{"a row for each run", markdown(plainHeader, wren2, wren8, wren32), "=== === ==="},
		{"truncated and rounded to hundreds", markdown(plainHeader, "32|1,900|466.8|1288.3"), "==="},
		{"one number lowered", markdown(plainHeader, wren2, wren8, "32|1,874|466.8|988.4"), "=== === ==X"},
		{"a bound is never accused", markdown(plainHeader, wren2, wren8, "32|1,874|466.8|<1000"), "=== === ==?"},
		{"a load with no run", markdown(plainHeader, wren2, wren8, "64|2,410|512.7|1402.9"), "=== === UUU"},
		{"a run's numbers under another load", markdown(plainHeader, "128|1,874|466.8|1288.4"), "???"},
		{"a short number alone", markdown("System|TTFT p50 (ms)", "ours|81"), "?"},
		{"seconds, learnt from the rows", markdown("Users|tok/s|TTFT p99", "2|212|0.134", "8|743|0.391"), "== =="},
		{"decimal commas", markdown(plainHeader, "2|212,5|81,3|133,6"), "==="},
		{"a column for each run", markdown("|Wren|Lark", "Output throughput|**743** tok/s|567 tok/s", "Median TTFT|153 ms|214 ms", "P99 TTFT|0.39 s|0.31 s"), "== == =X"},
		{"a grid", "## TTFT p99 (s)\n\n" + markdown("Concurrency|Wren|Lark", "2|0.13|0.19", "8|0.39|0.51", "32|1.29|1.62"), "== == =X"},
		{"a grid whose names are swapped", "## TTFT p99 (ms)\n\n" + markdown("Concurrency|Lark|Wren", "2|133.6|187.1", "8|391.2|512.7"), "?? ??"},
		{"two rows of header", markdown("Load|TTFT (ms)||Output", "|p50|p99|tok/s", "c=8|152.6|391.2|743.2"), "==="},
		{"two figures in a cell", markdown("Concurrency|TTFT p50/p99 (ms)", "8|152.6 / 391.2"), "=="},
		{"two runs in a cell", markdown("Concurrency|Output tok/s lark → wren|TTFT p50 lark→wren|TTFT p99 (ms) lark -> wren",
			"8|566.7 → 743.2（+31%）|214.1 → 152.6 ms (-29%)|512.7 -> 391.2", "32|1249.3 → 1873.9 (+50%)|702.4 → 466.8 ms (+34%)|2164.8 -> 1088.4"), "======== =====?=X"},
		{"the earlier of two runs is missing", markdown("Metric|Old → Wren", "Output tok/s|22.5 → 743.2", "TTFT p50 (ms)|153 → 152.6", "TTFT p99 (ms)|1384 → 391.2"), "U= U= U="},
		{"two runs that no header names", markdown(plainHeader, "8|566.7 → 743.2|214.1 → 152.6|512.7 → 291.2"), "=====?"},
		{"an arrow between two figures", markdown("Concurrency|Output tok/s|Req/s|TTFT p50 → p99 (ms)", "8|743.2|7.43|152.6 → 291.2"), "===?"},
		{"a range is never accused", markdown(plainHeader, wren2, wren8, "32|1,874|466.8|1100–1400"), "=== === ==??"},
		{"nor is a list", markdown(plainHeader, wren2, wren8, "32|1,874|466.8|2164.8 / 1288.4"), "=== === ==?="},
		{"a number with its spread is", markdown(plainHeader, wren2, wren8, "32|1,874|466.8|1100 ± 20"), "=== === ==X?"},
		{"a load in each figure's name", markdown("Metric|Wren|Lark", "Output tok/s, c=32|1873.9|1249.3", "TTFT p99 (ms), c=32|1288.4|2164.8", "TTFT p50 (ms), c=2|81.3|97.5"), "== == =="},
		{"a load in each header", markdown("System|Output tok/s at c=32|TTFT p99 (ms) at c=32|TTFT p50 (ms) at c=2", "Wren|1873.9|1288.4|81.3", "Lark|1249.3|2164.8|97.5"), "=== ==="},
		{"a linked file", markdown("Case|Output tok/s", "[one](../wren/c2.json)|212", "[two](wren/c8.json?raw=1)|817", "three|[567](lark/c8.json)"), "= X ="},
		{"a row that links to two files", markdown("Case|Output tok/s", "[a](wren/c2.json)|212", "[b](wren/c8.json) [c](lark/c2.json)|457", "[d](lark/c8.json)|567"), "= ? ="},
		{"a link in a row of two runs", markdown("Case|Ours tok/s|Theirs tok/s", "[a](wren/c2.json)|212.46|", "[b](wren/c8.json)|743.18|617", "[c](wren/c32.json)|1873.92|"), "= =? ="},
		{"a change beside an arrow is of its two numbers", markdown("Concurrency|Output tok/s lark → wren", "8|566.7 → 743.2 (+31.1%)", "32|1249.3 → 1873.9 (+152.1%)"), "=== ==?"},
		{"a short change that some pair gives by chance", markdown("Concurrency|Wren tok/s|Lark tok/s|Gain", "2|212.5|171.3|", "8|743.2|566.7|", "32|1873.9|1249.3|85%"), "== == ==?"},
		{"a share is not a change", markdown("Concurrency|Wren tok/s|Lark tok/s|Change", "8|743.2|566.7|+131.1%"), "==?"},
		{"per GPU", markdown("Concurrency|Output tok/s/GPU|TTFT p99 (ms)", "8|185.8|391.2"), "=="},
		{"ratios", markdown("Concurrency|Wren tok/s|Lark tok/s|Gain", "8|743.2|566.7|1.31×", "32|1873.9|1249.3|+50.0%", "2|212.5|171.3|2.00×"), "=== === ==?"},
		{"targets", markdown("System|Target TTFT p50 (ms)|Target TTFT p99 (ms)", "Wren|125.5|950.5"), "??"},
		{"a column of its own definition", markdown("Concurrency|Speed|TTFT p50 (ms)|TTFT p99 (ms)", "2|106.1|81.3|133.6", "8|92.7|152.6|391.2"), "?== ?=="},
		{"loads as bare headers", "## Output tok/s\n\n" + markdown("System|2|8|32", "Wren|212.5|743.2|1873.9", "Lark|171.3|623.4|1249.3"), "=== =X="},
		{"bare headers that are no loads", "## Output tok/s\n\n" + markdown("System|8|32|2", "Wren|212.5|743.2|1873.9", "Lark|171.3|623.4|1249.3"), "=== =?="},
		{"a corner that is the load", "## TTFT p99 (ms)\n\n" + markdown("QPS|Wren|Lark", "1|133.6|187.1", "4|391.2|512.7"), "== =="},
		{"points called p1 and p2", markdown("Point|"+plainHeader, "p1|"+wren2, "p2|"+wren8), "=== ==="},
		{"a named file", markdown("File|Output tok/s", "wren/c2.json|212", "wren/c8.json|817", "lark/c8|567"), "= X ="},
		{"the numbers of another file", markdown("File|Output tok/s", "wren/c2.json|212", "wren/c8.json|566.74", "wren/c32.json|1874"), "= ? ="},
		{"an average and a target are no runs", markdown("System|"+plainHeader, "Wren|"+wren8, "Average||477.8|117.0|262.4", "Target|8|905.5|125.5|350.5"), "=== ??? ???"},
		{"one row divided by fewer GPUs", markdown("Concurrency|Output tok/s/GPU|TTFT p99 (ms)", "2|53.1|133.6", "8|185.8|391.2", "32|624.6|1288.4"), "== == ?="},
		{"a stated count of GPUs", markdown("GPUs|Concurrency|Output tok/s/GPU|TTFT p99 (ms)", "5|2|42.5|133.6", "28|8|26.5|391.2", "8|32|468.5|1288.4"), "== == ?="},
		{"a loss printed as a gain", markdown("Concurrency|Wren tok/s|Lark tok/s|Change", "2|212.5|171.3|-19.4%", "8|743.2|566.7|-23.7%", "32|1873.9|1249.3|+33.3%"), "=== === ==?"},
		{"a setting that looks like seconds", markdown(plainHeader+"|steps", wren2+"|0", wren8+"|0", wren32+"|1", "2|171.3|97.5|187.1|8"), "===? ===? ===? ===?"},
		{"two rates are one coincidence", markdown("System|Output tok/s|Req/s|TTFT p99 (ms)", "ours|743.2|7.43|2391.2"), "==?"},
		{"two rates at the stated load", markdown("Concurrency|Output tok/s|Req/s|TTFT p99 (ms)", "8|743|7.43|591.2"), "==X"},
		{"all tokens called the output", markdown(plainHeader, "2|1062.3|81.3|133.6", "8|3715.9|152.6|391.2"), "X== X=="},
		{"guesses near their run", markdown(plainHeader, "8|~730|~152.6|~385"), "?=?"},
		{"one guess in three by chance", markdown(plainHeader, "8|~930|~152.6|~485"), "???"},
		{"one unit from the rounded figure, and two", markdown("Concurrency|Output tok/s|TTFT p50 (ms)|TTFT p99 (s)", "2|212.5|81.3|0.12", "8|743.2|152.6|0.36", "32|1,874|466.8|1.29", "2|171.3|97.5|0.19", "8|566.7|214.1|0.51"), "==? ==X === === ==="},
		{"mean lengths", markdown(plainHeader+"|Avg input|Avg output", wren8+"|400|128"), "====?"},
		{"a pasted block", "~~~\nOutput token throughput (tok/s): 743.18\nMedian TTFT (ms): 152.63\nP99 TTFT (ms): 291.24\n~~~\n", "= = X"},
		{"the title of a drawn table", "~~~\n        Engines (Output tok/s)\n" + drawnGrid + "~~~\n", "== =="},
		{"a line of a log is no title", "~~~\nEngines (Output tok/s)\n" + drawnGrid + "~~~\n", "?? ??"},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := withPage(t, twoSystems(), c.page, true)
			Check(report, nil)
			if got := marks(report); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAComparisonThatBreaksItsColumnsRule(t *testing.T) {
	for _, c := range []struct{ name, last, want string }{
		{"true", "743.2|171.3|4.34×", "==="},
		{"raised", "743.2|171.3|4.77×", "==X"},
		{"off by 2%", "743.2|171.3|4.43×", "==?"},
		{"the other way round", "743.2|171.3|0.23×", "==?"},
		{"a guess", "743.2|171.3|~5.5×", "==?"},
		{"in another form", "743.2|171.3|+50%", "==?"},
		{"of a number with no run", "743.2|155.8|5.77×", "=??"},
	} {
		t.Run(c.name, func(t *testing.T) {
			page := markdown("Case|Wren tok/s|Lark tok/s|Gain", "a|212.5|171.3|1.24×", "b|743.2|566.7|1.31×", "c|1873.9|1249.3|1.50×", "d|"+c.last)
			report := withPage(t, twoSystems(), page, true)
			Check(report, nil)
			if got, want := marks(report), "=== === === "+c.want; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestOnlyLinksToFilesAreKept(t *testing.T) {
	report := withPage(t, twoSystems(), markdown("Case|tok/s", "[a](https://example.com/a.json) [b](//example.com/b) [c](#c) [d](raw/d%201.json?key=k)|212"), true)
	if got := report.WriteUps[0].Tables[0].Rows[0].Links; !slices.Equal(got, []string{"raw/d 1.json"}) {
		t.Errorf("got %q", got)
	}
}

func TestARunOfAnotherSystemBacksNothing(t *testing.T) {
	for _, c := range []struct{ heading, label, want string }{
		{"Qwen2.5 7B on vLLM, 2xH100", "ours", "==="},
		{"Llama 3.1", "ours", "???"},
		{"Qwen2.5-72B", "ours", "???"},
		{"SGLang", "ours", "???"},
		{"A100", "ours", "???"},
		{"Results", "gpt-oss", "???"},
		{"Llama and others", "Qwen", "==="},
		{"Measured with llama-bench", "ours", "==="},
		{"Better than TGI", "ours", "==="},
	} {
		t.Run(c.heading+" "+c.label, func(t *testing.T) {
			report := twoSystems()
			report.Runs[1].Config.System = schema.System{Name: "vllm", Model: "Qwen/Qwen2.5-7B", Hardware: "H100"}
			report.Runs[4].Name = "sglang_a100/c8.json"
			Check(withPage(t, report, "# "+c.heading+"\n\n"+markdown("Case|"+plainHeader, c.label+"|"+wren8), true), nil)
			if got := marks(report); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAThinTailAccusesNoFoundPage(t *testing.T) {
	for rows, want := range map[int]string{60: "==?", 2000: "==X"} {
		run := summary("wren/c8.json", 8, 743.18, 152.63, 0)
		run.Figures, run.Eventual = run.Figures[:2], schema.Counts{Dispatched: schema.Known(rows), Success: schema.Known(rows)}
		run.Latency.TTFT.Success.P99 = schema.Known(schema.Seconds(0.5))
		report := withPage(t, &schema.Report{Runs: []schema.Run{run}}, markdown(plainHeader, wren8), false)
		Check(report, nil)
		if got := marks(report); got != want {
			t.Errorf("with %d rows: got %q, want %q", rows, got, want)
		}
	}
}

func TestARunWithoutTheFigureIsNotMissing(t *testing.T) {
	report := twoSystems()
	report.Runs[4].Figures = nil
	Check(withPage(t, report, markdown("System|"+plainHeader, "Lark|8|566.7|214.1|512.7", "Wren|8|966.7|314.1|812.7"), true), nil)
	if got := marks(report); got != "??? UUU" {
		t.Errorf("got %q", got)
	}
}

func TestIsThin(t *testing.T) {
	for _, c := range []struct {
		name string
		rows int
		want bool
	}{{"e2e.p99", 60, true}, {"e2e.p99", 2000, false}, {"ttft.p90", 200, false}, {"ttft.p50", 5, false}, {"e2e.mean", 5, false}} {
		if got := isThin(c.name, c.rows); got != c.want {
			t.Errorf("%s of %d rows: got %t", c.name, c.rows, got)
		}
	}
}

func TestRepeats(t *testing.T) {
	report := &schema.Report{Runs: []schema.Run{summary("r1", 8, 700.4, 150.2, 380.1), summary("r2", 8, 720.6, 156.4, 391.5), summary("r3", 8, 800.2, 171.3, 460.4)}}
	withPage(t, report, markdown(plainHeader, "8|740.4|159.3|410.7", "8|720.6|156.4|380.1"), true)
	Check(report, [][]*schema.Run{{&report.Runs[0], &report.Runs[1], &report.Runs[2]}})
	if got, mean := marks(report), report.Published[0]; got != "=== ==?" || mean.Basis != "the mean of 3 repeats" || len(mean.Runs) != 3 {
		t.Errorf("got %q and %+v", got, mean)
	}
}

func TestFindings(t *testing.T) {
	for _, c := range []struct {
		name     string
		rows     []string
		failures int
		want     []string
	}{
		{"all is there", []string{wren2, wren8, wren32}, 0, nil},
		{"off by 1%", []string{wren2, wren8, "32|1,874|466.8|1275.4"}, 0, nil},
		{"off by 3%", []string{wren2, wren8, "32|1,874|466.8|1250.1"}, 0, []string{"error published-mismatch: page.md, line 5, gives ttft.p99 as 1250.1. " +
			"For wren/c32.json it is 1288.4, as the run reports it. The numbers beside it match that run: 1,874 and 466.8."}},
		{"a row too many", []string{wren2, wren8, wren32, "64|2,410|512.7|1402.9"}, 0,
			[]string{"warning published-unbacked: page.md has 3 figures with no run behind them: line 6 (concurrency 64)."}},
		{"a row too few", []string{wren2, wren8}, 1, []string{"note unpublished-runs: page.md shows 2 runs of a study, and leaves out wren/c32.json."}},
		{"the failures left out", []string{wren2, wren8}, 30, []string{"warning unpublished-runs: page.md shows 2 runs of a study, and leaves out wren/c32.json. " +
			"Up to 15% of the requests failed there, and at most 0% in the runs that it shows."}},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := withPage(t, twoSystems(), markdown(plainHeader, c.rows...), true)
			report.Runs[2].Eventual.Success = schema.Known(200 - c.failures)
			var got []string
			for _, f := range Check(report, nil) {
				got = append(got, fmt.Sprintf("%s %s: %s", f.Severity, f.Rule, f.Message))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestATrueCopyKeepsItsRunsFault(t *testing.T) {
	report := withPage(t, twoSystems(), markdown(plainHeader, wren8), true)
	report.Runs[1].Findings = []schema.Finding{{Rule: "success-only-latency"}, {Rule: "undisclosed"}}
	Check(report, nil)
	if rate, latency := report.Published[0].Doubts, report.Published[2].Doubts; rate != nil || !slices.Equal(latency, []string{"success-only-latency"}) {
		t.Errorf("the rate has %q and the latency %q", rate, latency)
	}
}

func TestAPageIsNoEvidenceForItself(t *testing.T) {
	report := withPage(t, twoSystems(), markdown(plainHeader, wren8), true)
	report.Runs[1].Files[0].SHA256 = report.WriteUps[0].SHA256
	Check(report, nil)
	if got := marks(report); got != "UUU" {
		t.Errorf("got %q", got)
	}
}

// sweeps makes runs at five loads of many systems, and a page that shows so many of them with the given share added.
func sweeps(t testing.TB, runs, rows int, raised float64) *schema.Report {
	random, report := rand.New(rand.NewPCG(1, 2)), &schema.Report{}
	var lines []string
	for i := range runs {
		load, tokens, p50, p99 := 1<<(i%5), 100+4000*random.Float64(), 50+400*random.Float64(), 500+4000*random.Float64()
		report.Runs = append(report.Runs, summary(fmt.Sprintf("system%d/c%d.json", i/5, load), load, tokens, p50, p99))
		if i%5 == 0 {
			report.Studies = append(report.Studies, schema.Study{Runs: []int{i, i + 1, i + 2, i + 3, i + 4}})
		}
		if i < rows {
			lines = append(lines, fmt.Sprintf("system%d|%d|%.0f|%.1f|%.0f", i/5, load, tokens*(1+raised), p50*(1+raised), p99*(1+raised)))
		}
	}
	return withPage(t, report, markdown("System|"+plainHeader, lines...), true)
}

func TestAmongManyRuns(t *testing.T) {
	honest, invented := sweeps(t, 1000, 200, 0), sweeps(t, 1000, 200, 0.37)
	Check(honest, nil)
	for i, p := range honest.Published {
		if p.Status != schema.Agrees || !slices.Equal(p.Runs, []int{i / 3}) {
			t.Errorf("a true number got %+v", p)
		}
	}
	Check(invented, nil)
	for _, p := range invented.Published {
		if p.Status == schema.Agrees || p.Status == schema.Differs {
			t.Errorf("a number of no run was pinned by chance: %+v", p)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("%d cells, %d runs", 500*times, 1000*times), func(b *testing.B) {
			report := sweeps(b, 1000*times, 500*times/3, 0)
			for b.Loop() {
				Check(report, nil)
			}
		})
	}
}
