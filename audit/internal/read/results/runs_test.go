package results

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/store"
)

// brief gives a run's load, TTFT, throughput and labels.
func brief(run source.Run) string {
	var parts []string
	c := run.Declared
	if n, known := c.Arrival.Concurrency.Get(); known {
		parts = append(parts, fmt.Sprint("c=", n))
	}
	if rate, known := c.Arrival.Rate.Get(); known {
		parts = append(parts, fmt.Sprintf("rate=%g", float64(rate)))
	}
	if throughput, known := c.Reported.Throughput.Get(); known {
		parts = append(parts, fmt.Sprint("throughput=", throughput.Value))
	}
	for _, which := range slices.Sorted(maps.Keys(c.Reported.TTFT)) {
		parts = append(parts, fmt.Sprint(which, "=", c.Reported.TTFT[which].Value))
	}
	for _, key := range slices.Sorted(maps.Keys(run.Labels)) {
		parts = append(parts, key+":"+run.Labels[key])
	}
	return strings.Join(parts, " ")
}

func TestTablesAsRuns(t *testing.T) {
	const lone = "qps,p99_ttft_ms\n4,250\n"
	for name, test := range map[string]struct{ text, set, want string }{
		"rows.md":            {text: "|Users|TTFT p99|\n|-|-|\n|1|**250 ms**[^a]|\n|8|1,250.0 ms|\n|Average|750 ms|", want: "c=1 p99=0.25; c=8 p99=1.25"},
		"columns.md":         {text: "|Metric|A|B|Change|\n|-|-|-|-|\n|TTFT p99 (ms)|250|500|2|", want: "p99=0.25 variant:A; p99=0.5 variant:B"},
		"statistics.md":      {text: "# Concurrency 8\n|Metric|mean|p99|\n|-|-|-|\n|TTFT (s)|1|2|", want: "c=8 mean=1 p99=2"},
		"range.md":           {text: "# Concurrency 1-8\n|Metric|mean|\n|-|-|\n|TTFT (s)|1|", want: "mean=1"},
		"grid.md":            {text: "# TTFT p99 (s)\n|Concurrency|A|B|\n|-|-|-|\n|4|1|2|", want: "c=4 p99=1 variant:A; c=4 p99=2 variant:B"},
		"pair.md":            {text: "|Users|TTFT p50/p99|\n|-|-|\n|2|250 / 500 ms|", want: "c=2 p50=0.25 p99=0.5"},
		"two-rows.html":      {text: "<table><tr><th rowspan=2>Users<th colspan=2>TTFT (s)<tr><th>p50<th>p99<tr><td>2<td>1<sup>1</sup><td>3</table>", want: "c=2 p50=1 p99=3"},
		"ruled.txt":          {text: "Users  TTFT p99 (s)\n-----  ------------\n2      3\n", want: "c=2 p99=3"},
		"labels.csv":         {text: "cache,users,tp,ttft_p99_s,note\non,2,4,1,x\n", want: "c=2 p99=1 cache:on tp:4"},
		"groups.md":          {text: "|Tier|Users|TTFT p99 (s)|\n|-|-|-|\n|a|1|1|\n||2|2|\n|b|1|3|\n||2|4|", want: "c=1 p99=1 tier:a; c=2 p99=2 tier:a; c=1 p99=3 tier:b; c=2 p99=4 tier:b"},
		"no-groups.csv":      {text: "tier,users,ttft_p99_s\na,1,1\n,2,2\n", want: "c=1 p99=1 tier:a; c=2 p99=2"},
		"intervals.csv":      {text: "users,ttft_p99_s,jobs_ci95\n1,1,3\n2,1,3\n3,1,4\n4,1,4\n", want: "c=1 p99=1; c=2 p99=1; c=3 p99=1; c=4 p99=1"},
		"lone.csv":           {text: lone, want: "p99=0.25"},
		"load.csv":           {text: lone, set: "columns.target_rate=qps", want: "rate=4 p99=0.25"},
		"result.csv":         {text: lone, set: "columns.throughput=qps", want: "throughput=4 p99=0.25"},
		"measured.csv":       {text: "users,rps\n2,14.07\n", want: "c=2 throughput=14.07"},
		"c.md":               {text: "|c|rps|p50 (ms)|\n|-|-|-|\n|1|2.13|460|\n|4|7.81|505|", want: "c=1 throughput=2.13; c=4 throughput=7.81"},
		"abc.md":             {text: "|a|b|c|TTFT p99 (s)|\n|-|-|-|-|\n|1|2|3|4|", want: "p99=4"},
		"c-shares.md":        {text: "|c|TTFT p99 (s)|\n|-|-|\n|0.5|4|", want: "p99=4"},
		"copies.csv":         {text: "req_rate,request_rate,ttft_p99_s\n1,1.0,3\nreq_rate,request_rate,ttft_p99_s\n2,2.0,4\n", want: "rate=1 p99=3; rate=2 p99=4"},
		"doubled.csv":        {text: "users,isl,isl,ttft_p99_s\n1,5,6,3\n", want: "c=1 p99=3"},
		"doubled-figure.csv": {text: "users,ttft_p99_s,ttft_p99_s\n1,3,4\n"},
		"no-copies.csv":      {text: "req_rate,request_rate,ttft_p99_s\n1,1.0,3\n2,2.5,4\n"},
		"round.csv":          {text: "users,rps\n2,2.5\n"},
		"continued.md":       {text: "|TTFT mean|p99|\n|-|-|\n|1 s|2 s (+20%)|", want: "mean=1 p99=2"},
		"chinese.md":         {text: "|并发数|TTFT 均值|请求吞吐量 (req/s)|\n|-|-|-|\n|8|1 s|3|", want: "c=8 throughput=3 mean=1"},
		"repeats.csv":        {text: "elapsed_s,ttft_p99_s\n60,1\n61,2\n62,3\n", want: "p99=1; p99=2; p99=3"},
		"groups.html":        {text: "<table><tr><th>Settings<th>Results<tr><th>Users<th>TTFT p99 (s)<tr><td>2<td>3</table>", want: "c=2 p99=3"},
		"two-rows.md":        {text: "|Setup|Values|\n|-|-|\n|Users|TTFT p99 (s)|\n|2|3|", want: "c=2 p99=3"},
		"queue.md":           {text: "|Setup|Queue|\n|-|-|\n|Users|TTFT p99 (s)|\n|2|3|"},
		"colours.txt":        {text: "Users  TTFT p99 (s)\n-----  ------------\n2      \x1b[32m3\x1b[0m\n", want: "c=2 p99=3"},
		"wishes.md":          {text: "# Latency targets\n|Users|TTFT p99 (s)|\n|-|-|\n|1|2|"},
		"no-unit.csv":        {text: "users,ttft_p99\n2,250\n"},
		"twice.md":           {text: "|TTFT p99 (s)|p99 TTFT (s)|\n|-|-|\n|1|2|"},
		"targets.md":         {text: "|Metric|Target|\n|-|-|\n|TTFT p99 (ms)|250|"},
		"telemetry.csv":      {text: "elapsed_s,ttft_p99_s\n1,1\n2,1\n3,1\n"},
		"placeholder.md":     {text: "|Users|TTFT p99 (s)|\n|-|-|\n|1|TBD|"},
	} {
		file := store.FromBytes(name, []byte(test.text))
		runs, err := readRuns(file, MappingIn([]string{test.set}))
		var got []string
		for _, run := range runs {
			got = append(got, brief(run))
		}
		if strings.Join(got, "; ") != test.want || holdsRuns(file) != (test.want != "") {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestARunMayBeSpreadOverTables(t *testing.T) {
	const (
		pairs   = "\n|Metric|Value|\n|-|-|\n"
		load    = pairs + "|Target|http://localhost|\n|Request rate|2 req/s|\n"
		latency = pairs + "|TTFT p99|3,000.0 ms (~3 sec)|\n"
		rate    = pairs + "|Throughput (req/s)|1.5|\n"
		byUsers = "\n|Users|TTFT p99 (s)|\n|-|-|\n|1|2|\n|4|3|\n"
	)
	for name, c := range map[string]struct{ text, want string }{
		"aspects":           {"# Settings" + load + "# 1. Latency" + latency + "# Token metrics" + rate, "rate=2 throughput=1.5 p99=3"},
		"two systems":       {"# A\n## Latency" + latency + "## Throughput" + rate + "# B\n## Latency" + latency + "## Throughput" + rate, "throughput=1.5 p99=3; throughput=1.5 p99=3"},
		"a sweep":           {byUsers + "\n|Users|Throughput (req/s)|\n|-|-|\n|1|5|\n|4|6|\n", "c=1 throughput=5 p99=2; c=4 throughput=6 p99=3"},
		"other loads":       {byUsers + "\n|Users|Throughput (req/s)|\n|-|-|\n|1|5|\n|8|6|\n", "c=1 p99=2; c=4 p99=3; c=1 throughput=5; c=8 throughput=6"},
		"headed by names":   {"# A" + latency + "# B" + rate, "p99=3; throughput=1.5"},
		"numbered runs":     {"# Run 1" + latency + "# Run 2" + rate, "p99=3; throughput=1.5"},
		"prose between":     {latency + "\nThen we doubled the load.\n" + rate, "p99=3; throughput=1.5"},
		"a figure recurs":   {latency + rate + pairs + "|TTFT p99|4 s|\n", "p99=3; throughput=1.5; p99=4"},
		"a load of its own": {latency + rate + "|Users|32|\n", "p99=3; c=32 throughput=1.5"},
	} {
		runs, err := readRuns(store.FromBytes("t.md", []byte(c.text)), nil)
		var got []string
		for _, run := range runs {
			run.Labels = nil
			got = append(got, brief(run))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
	for _, text := range []string{
		pairs + "|Failed requests|215 (37.3%)|\n" + latency,
		byUsers + "\n|Users|Errors|\n|-|-|\n|1|215|\n|4|0|\n",
		"|Metric|A|B|\n|-|-|-|\n|Errors|215|0|\n\n|Metric|A|B|\n|-|-|-|\n|TTFT p99 (s)|1|2|\n",
	} {
		runs, err := readRuns(store.FromBytes("t.md", []byte(text)), nil)
		if err != nil || !runs[0].Declared.Reported.Counts.Failed.Is(215) {
			t.Errorf("%q lost its failures: %+v, %v", text, runs, err)
		}
	}
}

func TestAHeaderWiderThanItsRuleIsNamed(t *testing.T) {
	_, err := readRuns(store.FromBytes("t.md", []byte("|Users|TTFT p99 (s)|Note|\n|-|-|\n|1|2|\n")), nil)
	if err == nil || !strings.Contains(err.Error(), "the header has 3 cells and the rule below it 2") {
		t.Errorf("got %v", err)
	}
}

func TestUnreadFiguresAreKeptForAWriteUp(t *testing.T) {
	runs, err := readRuns(store.FromBytes("t.csv", []byte("users,latency_p50_ms,tok_per_sec_avg,Inter Token Latency (ms),seed\n2,250,61.5,24.5,7\n")), nil)
	if err != nil {
		t.Fatal(err)
	}
	if want := map[string]float64{"tok per sec avg": 61.5, "inter token latency ms": 24.5}; !maps.Equal(runs[0].Leftovers, want) {
		t.Errorf("got %v, want %v", runs[0].Leftovers, want)
	}
}

func TestALeaderboardsSectionsKeepResultsApart(t *testing.T) {
	got, err := read(store.FromBytes("t.md", []byte(`|Method|Goodput (req/s)|
|-|-|
|A|2|
|A|1|

## A

Goodput (req/s): 1. Settings: {"Request rate": 8}.

## A

Goodput (req/s): 2. Settings: {"Request rate": 4}.
`)))
	if err != nil || got.Entries[0].Conditions[Rate] != Number(4) || got.Entries[1].Conditions[Rate] != Number(8) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARoundDurationIsNoMeasurement(t *testing.T) {
	for cell, measured := range map[string]bool{"60": false, "60.0": false, "61": true, "60.02": true} {
		runs, err := readRuns(store.FromBytes("t.csv", []byte("duration_s,throughput_rps\n"+cell+",3\n")), nil)
		if err != nil || runs[0].Tally.Duration.IsKnown() != measured {
			t.Errorf("%s: got %+v, %v", cell, runs, err)
		}
	}
}

func TestUnnamedPercentilesAreLatenciesWhereTheLoadShowsIt(t *testing.T) {
	runs, err := readRuns(store.FromBytes("t.csv", []byte("users,throughput_rps,p50_ms,p95_ms\n4,2,1900,2500\n4,2,90,250\n")), nil)
	if err != nil || len(runs) != 2 {
		t.Fatalf("got %d runs and %v", len(runs), err)
	}
	if shown, open := runs[0].Declared.Reported.E2E, runs[1].Declared.Reported.E2E; shown["p95"].Value != 2.5 || open != nil {
		t.Errorf("got %v and %v", shown, open)
	}
}

func TestWhatATableWithNoRunLacks(t *testing.T) {
	for text, want := range map[string]Gap{
		"users,ttft_ms\n1,3\n2,4\n":                            NoStatistic,
		"c,rps,p50_ms\n1,2,90\n4,5,120\n":                      NoSubject,
		"kernel,p50_ms\na,90\nb,120\n":                         NoGap,
		"req_rate,request_rate,ttft_p99_s\n1,1.0,3\n2,2.5,4\n": TwoValues,
		"req_rate,request_rate,ttft_p99\n1,1.0,3\n2,2.0,4\n":   NoGap,
	} {
		if got := GapOf(store.FromBytes("t.csv", []byte(text))); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}
