package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/store"
)

// outline gives a run's label and its figures.
func outline(run source.Run) string {
	r := run.Declared.Reported
	parts := []string{"[" + run.Label + "]"}
	if n, ok := r.Counts.Success.Get(); ok {
		parts = append(parts, fmt.Sprint("ok=", n))
	}
	if rate, ok := r.Throughput.Get(); ok {
		parts = append(parts, fmt.Sprint("rate=", rate.Value))
	}
	for _, statistic := range slices.Sorted(maps.Keys(r.E2E)) {
		parts = append(parts, fmt.Sprintf("e2e.%s=%g", statistic, r.E2E[statistic].Value))
	}
	for _, statistic := range slices.Sorted(maps.Keys(r.TTFT)) {
		parts = append(parts, fmt.Sprintf("ttft.%s=%g", statistic, r.TTFT[statistic].Value))
	}
	return strings.Join(parts, " ")
}

func read(t *testing.T, name, text string) []source.Run {
	t.Helper()
	runs, err := Read(store.FromBytes(name, []byte(text)), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

func TestLayouts(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"one.json":    {`{"users": 4, "ok": 9, "p99_latency_ms": 125}`, "[concurrency 4] ok=9 e2e.p99=0.125"},
		"cell.json":   {`{"cell": {"concurrency": 4}, "ok": 9, "p99_latency_ms": 125}`, "[concurrency 4] ok=9 e2e.p99=0.125"},
		"advice.json": {`{"advice": {"concurrency": 4}, "ok": 9, "p99_latency_ms": 125}`, "[] ok=9 e2e.p99=0.125"},
		"nested.json": {
			`{"config": {"qps": 2, "max_latency_ms": 900}, "summary": {"requests": {"successful": 9}, "latency_stats": {"ttft_ms": {"p50": 125}, "p50_s": 3}}}`,
			"[rate 2/s] ok=9 e2e.p50=3 ttft.p50=0.125",
		},
		"unit-beside.json": {
			`{"ttft": {"unit": "ms", "percentiles": {"p50": 125}}, "throughput": {"value": 2.5, "unit": "req/s"}}`,
			"[] rate=2.5 ttft.p50=0.125",
		},
		"lines.jsonl": {
			"{\"conc\": 1, \"ttft_p50_ms\": 125}\n{\"conc\": 2, \"ttft_p50_ms\": 375}\n",
			"[concurrency 1] ttft.p50=0.125; [concurrency 2] ttft.p50=0.375",
		},
		"round-by-chance.json": {
			`[{"users": 1, "req_per_sec": 1.21, "ttft_p50_ms": 125}, {"users": 8, "req_per_sec": 6.8, "ttft_p50_ms": 375}]`,
			"[concurrency 1] rate=1.21 ttft.p50=0.125; [concurrency 8] rate=6.8 ttft.p50=0.375",
		},
		"bare-timings.json": {
			`{"users": 4, "throughput_rps": 2.5, "throughput_tps": 210, "itl_p50": 0.018, "ttft_p50": 0.125}`,
			"[concurrency 4] rate=2.5 ttft.p50=0.125",
		},
		"transactions.json": {`{"users": 4, "throughput_rps": 2.5, "throughput_tps": 2.5, "itl_p50": 1.51, "ttft_p50": 0.901}`, "[concurrency 4] rate=2.5"},
		"all-round.json": {
			`[{"users": 1, "req_per_sec": 1, "ttft_p50_ms": 125}, {"users": 8, "req_per_sec": 6, "ttft_p50_ms": 375}]`,
			"[] ttft.p50=0.125; [] ttft.p50=0.375",
		},
		"by-system.json": {
			`{"concurrency": 8, "a": {"ttft_p50_ms": 125}, "b": {"ttft_p50_ms": 375}, "delta": {"ttft_p50_ms": 251}}`,
			"[a, concurrency 8] ttft.p50=0.125; [b, concurrency 8] ttft.p50=0.375",
		},
		"by-load.json": {
			`{"by_concurrency": {"1": {"ttft_p50_ms": 125}}, "qps_0.5": {"ttft_p50_ms": 375}}`,
			"[concurrency 1] ttft.p50=0.125; [rate 0.5/s] ttft.p50=0.375",
		},
		"number-of-no-meaning.json": {`{"max_concurrency": 64, "results": {"8": {"ok": 5, "ttft_p50_ms": 125}}}`, "[] ok=5 ttft.p50=0.125"},
		"pooled.json": {
			`{"ok": 20, "ttft_p50_ms": 251, "stages": [{"users": 1, "ttft_p50_ms": 125}, {"users": 2, "ttft_p50_ms": 375}]}`,
			"[concurrency 1] ttft.p50=0.125; [concurrency 2] ttft.p50=0.375",
		},
		"parts.json":      {`{"users": 2, "ttft_p50_ms": 125, "by_class": {"chat": {"ttft_p50_ms": 375}}}`, "[concurrency 2] ttft.p50=0.125"},
		"warm-up.json":    {`{"users": 2, "warmup": {"ttft_p50_ms": 875}, "results": {"ttft_p50_ms": 125}}`, "[concurrency 2] ttft.p50=0.125"},
		"clash.json":      {`{"ok": 9, "latency_p99_ms": 125, "e2e_p99_ms": 375, "ttft_p99_ms": 0}`, "[] ok=9"},
		"round.json":      {`{"requests": 50, "p50_latency_ms": 120, "throughput_rps": 18}`, "[] rate=18 e2e.p50=0.12"},
		"results.yaml":    {"concurrency: 3\nttft_ms:\n  p50: 125\n", "[concurrency 3] ttft.p50=0.125"},
		"requests.json":   {`[{"concurrency": 4, "latency_s": 1.234, "output_tokens_per_s": 81.2, "itl_p99_ms": 31.5, "success": 1}]`, ""},
		"limits.yaml":     {"concurrency: 8\nttft_p99_ms: 500\nlatency_p99_ms: 2500\n", ""},
		"thresholds.json": {`{"users": 8, "slo": {"ttft_p99_ms": 125}}`, ""},
		"manifest.json":   {`{"model": "m", "concurrency": 8, "num_requests": 100, "files": ["latency.csv"]}`, ""},
		"telemetry.jsonl": {strings.Repeat("{\"ts\": 1, \"running\": 3, \"ttft_p50_ms\": 125, \"ttft_p99_ms\": 375}\n", 2), ""},
	} {
		var got []string
		for _, run := range read(t, name, c.text) {
			got = append(got, outline(run))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyRunsThatDifferInLoadAreASweep(t *testing.T) {
	for tp, want := range map[int]bool{1: true, 2: false} {
		text := fmt.Sprintf(`[{"users": 1, "tp": 1, "ttft_p50_ms": 125}, {"users": 2, "tp": %d, "ttft_p50_ms": 375}]`, tp)
		if got := read(t, "runs.json", text)[0].Sweep; got != want {
			t.Errorf("tp %d: got %v", tp, got)
		}
	}
}

func TestADurationOnAnotherClockIsNotUsed(t *testing.T) {
	for duration, want := range map[int]bool{20: true, 60: false} {
		run := read(t, "run.json", fmt.Sprintf(`{"ok": 50, "throughput_rps": 2.5, "duration_s": %d}`, duration))[0]
		if run.Tally.Duration.IsKnown() != want || (len(run.Notes) == 0) != want {
			t.Errorf("%d s: got %v and %q", duration, run.Tally.Duration, run.Notes)
		}
	}
}

func TestPromptsAndKeysAreNotKept(t *testing.T) {
	runs := read(t, "run.json", `{"api_key": "secret", "server": "http://secret", "prompt": "secret",
		"Tell me a secret of the sea": {"ok": 9, "ttft_p50_ms": 125}}`)
	if text := fmt.Sprintf("%+v", runs); len(runs) != 1 || strings.Contains(text, "secret") {
		t.Errorf("got %s", text)
	}
}

func TestDamageHasItsPlace(t *testing.T) {
	_, err := Read(store.FromBytes("runs.jsonl", []byte("{\"ok\": 9, \"ttft_p50_ms\": 125}\n{\"ok\": 9, \"ttft_p50_ms\": 12")), nil, nil)
	if err == nil || !strings.HasPrefix(err.Error(), "runs.jsonl:2: the JSON is cut off") {
		t.Errorf("got %v", err)
	}
}
