package find

import (
	"os"
	"strings"
	"testing"
)

const (
	rowsAsCSV    = "dispatched_at,ended_at,outcome\n0,1,success\n1,2,success\n"
	unknownWords = "a,b,c\n0,1,bad\n1,2,bad\n"
	someFigure   = "reported: {throughput: 50/s}\n"
)

// finding is what a search of the current folder is to give: the files of each run, the start of the one error, and the
// paths that are unread.
type finding struct {
	files               fileSet
	links               map[string]string
	paths               string
	opts                Options
	runs, fault, unread string
}

func wantFindings(t *testing.T, cases map[string]finding) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			enter(t, c.files)
			for link, target := range c.links {
				err := os.Symlink(target, link)
				if err != nil {
					t.Skip(err)
				}
			}
			if c.paths == "" {
				c.paths = "."
			}
			var faults []string
			if c.fault != "" {
				faults = []string{c.fault}
			}
			wantFound(t, c.paths, c.opts, c.runs, faults...)
			found, err := Runs(t.Context(), strings.Fields(c.paths), c.opts)
			must(t, err)
			var unread []string
			for _, u := range found.Unread {
				unread = append(unread, u.Path)
			}
			if got := strings.Join(unread, " "); got != c.unread {
				t.Errorf("unread: got %q, want %q", got, c.unread)
			}
		})
	}
}

func TestNoConfigVanishes(t *testing.T) {
	beside := func(name, text string) fileSet { return fileSet{"t.csv": rowsAsCSV, name: text} }
	wantFindings(t, map[string]finding{
		"an unknown key":         {files: beside("c.yaml", "trace: t.csv\nnotes: x"), runs: "t.csv", fault: "c.yaml:2"},
		"among many notes":       {files: beside("c.yaml", openLoad+someFigure+"a: 1\nb: 2\nc: 3"), runs: "t.csv", fault: "c.yaml:3"},
		"a slip in the load":     {files: beside("c.yaml", "arrival: {rat: 1}"), runs: "t.csv", unread: "c.yaml"},
		"limits with no run":     {files: beside("c.yaml", "slo: {ttft: 1s}"), runs: "t.csv", unread: "c.yaml"},
		"hidden":                 {files: beside(".audit.yaml", openLoad), runs: "t.csv", unread: ".audit.yaml"},
		"beside one unknown row": {files: fileSet{"t.csv": "a,b\n0,1\n", "audit.yaml": openLoad}, fault: "t.csv: audit.yaml has no other trace"},
		"a slip in trace":        {files: beside("c.yaml", "trcae: t.csv\n"+openLoad), runs: "t.csv", fault: "c.yaml:1"},
		"a slip in reported":     {files: beside("c.yaml", openLoad+"reportd: {throughput: 5/s}"), runs: "t.csv", fault: "c.yaml:2"},
		"a slip in JSON":         {files: beside("c.json", `{"trace":"t.csv","arival":{"rate":1}}`), runs: "t.csv", fault: "c.json:1"},
		"a slip in TOML":         {files: beside("c.toml", "trace = 't.csv'\n[arival]\nrate = 1"), runs: "t.csv", fault: "c.toml"},
		"figures with no run":    {files: beside("c.yaml", someFigure), runs: "t.csv", fault: "c.yaml: no run uses"},
		"perhaps a config":       {files: beside("c.yaml", "arrival: {kind: x}\nworkload: {}"), runs: "t.csv", unread: "c.yaml"},
		"given by the user":      {files: beside("c.yaml", someFigure), opts: Options{Config: "c.yaml"}, runs: "t.csv+c.yaml"},
		"passed over by flag":    {files: beside("c.yaml", someFigure), opts: Options{NoConfig: true}, runs: "t.csv"},
		"for a lost trace":       {files: beside("u.audit.yaml", openLoad), runs: "t.csv", fault: "u.audit.yaml: no run uses"},
		"two for one trace": {
			files: fileSet{"t.csv": rowsAsCSV, "audit.yaml": openLoad, "audit.yml": someFigure},
			runs:  "t.csv+audit.yaml", fault: "audit.yml: no run uses",
		},
		"above its traces": {files: fileSet{"d/t.csv": rowsAsCSV, "audit.yaml": openLoad}, runs: "d/t.csv", fault: "audit.yaml: no run uses"},
		"figures above other runs": {
			files: fileSet{"d/t.csv": rowsAsCSV, "audit.yaml": someFigure}, runs: "audit.yaml d/t.csv",
		},
		"beside a table in unknown words": {files: fileSet{"t.csv": unknownWords, "audit.yaml": openLoad}, fault: "t.csv: audit.yaml has no other trace"},
		"beside a damaged table": {
			files: fileSet{"t.jsonl": `{"a":1,"b`, "audit.yaml": openLoad}, fault: "t.jsonl: audit.yaml has no other trace", unread: "t.jsonl",
		},
		"beside a spreadsheet": {
			files: fileSet{"trace.xlsx": zipped(t, fileSet{"xl/workbook.xml": "<a/>"}), "audit.yaml": openLoad},
			fault: "trace.xlsx: audit.yaml has no other trace", unread: "trace.xlsx",
		},
		"beside a table of figures": {
			files: fileSet{"t.csv": "rate,p99_ttft\n1,2\n2,3\n", "audit.yaml": someFigure}, runs: "audit.yaml", unread: "t.csv",
		},
	})
}

func TestOtherProgramsFilesAreNoConfigs(t *testing.T) {
	cases := map[string]finding{}
	for name, text := range map[string]string{
		"compose.yaml":  "version: '3'\nservices:\n  web: {image: x}\n",
		"values.yaml":   "trace: true\nsystem: {debug: true}\nreplicas: 2\n",
		"replay.yaml":   "trace: t.csv\nspeed: 2\nreplicas: 4\n",
		"router.yaml":   "slo: {target: 99}\nreplicas: 4\n",
		"ci.yml":        "run: make\nsummary: Builds it\n",
		"page.yaml":     "summary: How we measured\n",
		"mocha.yaml":    "version: 1\nreporter:\n  name: dot\n",
		"policy.yaml":   "fail_on: warning\nclaims: [{id: c, arrival: {mode: open, rate: 1}}]\n",
		"audit.yaml":    "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: []\n",
		"audit.json":    `{"version":1,"tool_version":"0.1.0","passed":true,"errors":[],"fail_on":"error","runs":[]}`,
		"template.yaml": "{{- if .Values.trace }}\nrun: x\n",
	} {
		cases[name] = finding{files: fileSet{"t.csv": rowsAsCSV, name: text}, runs: "t.csv"}
	}
	wantFindings(t, cases)
}

const printedSummary = "Requests: 200\nThroughput: 8.13 req/s\nLatency (ms):\n  p50: 91\n  p99: 312\n"

func TestAScriptsPrintedSummaryIsARun(t *testing.T) {
	wantFindings(t, map[string]finding{
		"log":   {files: fileSet{"out.log": printedSummary}, runs: "out.log"},
		"piped": {paths: "-", opts: Options{Stdin: strings.NewReader(printedSummary)}, runs: "-"},
		"named": {files: fileSet{"out.log": printedSummary + printedSummary}, paths: "out.log", fault: "out.log: no run could be read from this log"},
	})
}

func TestWhatLooksLikeResultsIsNamed(t *testing.T) {
	cases := map[string]finding{}
	for name, c := range map[string]struct {
		text  string
		named bool
	}{
		"sweep.csv":       {"users,p99_latency\n1,20\n2,30\n", true},
		"results.tsv":     {"a\tb\n1\t2\n3\t4\n", true},
		"bench.log":       {"Starting\nMean TTFT (ms): 12.5\n", true},
		"sheet.xlsx":      {"x", true},
		".results/t.csv":  {rowsAsCSV, true},
		"sweep.md":        {"|c|rps|p50 (ms)|\n|-|-|-|\n|1|2|90|\n|4|5|120|\n", true},
		"loads.md":        {"|Users|p50 (ms)|\n|-|-|\n|1|90|\n|4|120|\n", true},
		"kernels.md":      {"|Kernel|p50 (ms)|\n|-|-|\n|a|90|\n|b|120|\n", false},
		"vague.log":       {"Requests: 200\nErrors: 1\np50: 91 ms\np99: 312 ms\n", true},
		"long.log":        {strings.Repeat("busy\n", 60000) + printedSummary, true},
		"twice.log":       {printedSummary + printedSummary, true},
		"readings.log":    {strings.Repeat(printedSummary, 30), false},
		"README.md":       {"```\n" + printedSummary + "```\n", false},
		"a40.jsonl":       {`{"metric":"TTFT","mean":1,"P99":2}` + "\n" + `{"metric":"E2E","mean":3,"P99":4}` + "\n", true},
		"sizes.jsonl":     {`{"metric":"bytes","mean":1,"P99":2}` + "\n" + `{"metric":"rows","mean":3,"P99":4}` + "\n", false},
		"cut.ndjson":      {`{"a":1,"b`, true},
		"gpu_run.csv":     {"t,utilization.gpu\n1,2\n3,4\n", false},
		"config.json":     {`{"slo":{"ttft_p99_ms":1000},"name":"chat"}`, false},
		"prometheus.json": {`{"request_latency":{"mean":1,"p99":2}}`, false},
		"prices.csv":      {"gpu,dollars\nA,1\nB,2\n", false},
		"server.log":      {"Listening on 8000\n", false},
		"package.json":    {`{"name":"x","version":"1.0.0"}`, false},
		".git/t.csv":      {rowsAsCSV, false},
	} {
		want := finding{files: fileSet{"t.jsonl": someRows, name: c.text}, runs: "t.jsonl"}
		if c.named {
			want.unread, _, _ = strings.Cut(name, "/")
		}
		cases[name] = want
	}
	wantFindings(t, cases)
}

func TestResultsOnOneLineAreNamedAndStopNothing(t *testing.T) {
	const (
		hey = "Summary:\n Total: 2.0 secs\n Slowest: 0.3 secs\n Fastest: 0.1 secs\n Average: 0.2 secs\n Requests/sec: 5.0\n" +
			"Status code distribution:\n [200] 10 responses\n"
		vllm = "==== Serving Benchmark Result ====\nSuccessful requests: 10\nBenchmark duration (s): 2\nRequest throughput (req/s): 5\n" +
			"Mean TTFT (ms): 50\nMedian TTFT (ms): 45\nP99 TTFT (ms): 90\n==========\n"
		named = "out.md: no run could be read from this file. Its printed results stand on one line"
	)
	for _, text := range []string{hey, vllm} {
		flat := strings.ReplaceAll(text, "\n", " ") + "\n"
		wantFindings(t, map[string]finding{
			"met":        {files: fileSet{"t.csv": rowsAsCSV, "out.md": flat}, runs: "t.csv", unread: "out.md"},
			"named":      {files: fileSet{"out.md": flat}, paths: "out.md", fault: named},
			"with lines": {files: fileSet{"out.md": text}, runs: "out.md"},
		})
	}
}

func TestLinksToFolders(t *testing.T) {
	files := fileSet{"v/t.csv": rowsAsCSV, "v/.store/u.csv": rowsAsCSV, "v/d/w.csv": rowsAsCSV, "out/x.csv": rowsAsCSV}
	const inside = "v/d/w.csv v/t.csv"
	wantFindings(t, map[string]finding{
		"leading out":            {files: files, links: map[string]string{"v/l": "../out"}, paths: "v", runs: inside, unread: "v/l"},
		"to a file outside":      {files: files, links: map[string]string{"v/l": "../out/x.csv"}, paths: "v", runs: inside, unread: "v/l"},
		"into a named folder":    {files: files, links: map[string]string{"v/l": "../out"}, paths: "out v", runs: "out/x.csv " + inside},
		"to a hidden folder":     {files: files, links: map[string]string{"v/l": ".store"}, paths: "v", runs: "v/d/w.csv v/l/u.csv v/t.csv"},
		"to a folder found anew": {files: files, links: map[string]string{"v/a": "d"}, paths: "v", runs: inside},
		"in a cycle":             {files: files, links: map[string]string{"v/d/up": "..", "v/self": "."}, paths: "v", runs: inside},
	})
}

func TestPartsOfText(t *testing.T) {
	all := func(names string) fileSet {
		files := fileSet{}
		for name := range strings.FieldsSeq(names) {
			files[name] = rowsAsCSV
		}
		return files
	}
	const missing = "d: a part of the table is missing"
	cases := map[string]finding{
		"one of three is lost":  {files: all("d/t-000-of-003.csv d/t-002-of-003.csv"), fault: missing},
		"one of two is lost":    {files: all("d/part-1-of-2.csv"), fault: missing},
		"a number is skipped":   {files: all("d/part-0.csv d/part-2.csv"), fault: missing},
		"a checksum is left":    {files: all("d/part-00000-x.csv d/.part-00001-x.csv.crc"), fault: missing},
		"Spark skips a number":  {files: all("d/part-00000-x.csv d/part-00002-x.csv"), runs: "d/part-00000-x.csv+d/part-00002-x.csv", unread: "d"},
		"a job that never ends": {files: all("d/part-0.csv d/part-1.csv d/_temporary/p.csv"), runs: "d/part-0.csv+d/part-1.csv", unread: "d/_temporary"},
	}
	for _, runs := range []string{
		"d/part-00000-x.csv+d/part-00001-x.csv", "d/part-1-of-2.csv+d/part-2-of-2.csv", "d/t-000-of-002.csv+d/t-001-of-002.csv",
		"d/part-1.csv d/part-2.csv", "d/run-001-of-003.csv d/run-002-of-003.csv", "d/0.csv d/1.csv",
		"worker=a/part-0.csv+worker=b/part-0.csv", "task=1/part-0.csv+task=2/part-0.csv", "session=a/t.csv+session=b/t.csv",
		"precision=a/part-0.csv precision=b/part-0.csv", "task=a/part-0.csv task=b/part-0.csv", "isl=1/part-0.csv isl=2/part-0.csv",
		"duration=1/t.csv duration=2/t.csv", "input_tokens=1/t.csv input_tokens=2/t.csv",
		"day=1/gpu=a/part-0.csv+day=2/gpu=a/part-0.csv day=1/gpu=b/part-0.csv",
	} {
		cases[runs] = finding{files: all(strings.ReplaceAll(runs, "+", " ")), runs: runs}
	}
	wantFindings(t, cases)
}

func TestAPartitionLabelsItsRun(t *testing.T) {
	enter(t, fileSet{"gpu=a/day=1/part-0.csv": rowsAsCSV, "audit.yaml": openLoad})
	found, err := Runs(t.Context(), []string{"."}, Options{})
	must(t, err)
	if len(found.Units) != 1 || found.Units[0].configIdentity() == "" {
		t.Fatalf("got %+v", found)
	}
	if got := found.Units[0].labelled(nil); len(got) != 1 || got["gpu"] != "a" {
		t.Errorf("got the labels %v", got)
	}
}

func TestATableWithNoStatisticsIsNamed(t *testing.T) {
	const table = "|Users|TTFT (ms)|\n|-|-|\n|1|51|\n|4|73|\n"
	wantFindings(t, map[string]finding{
		"results": {files: fileSet{"t.csv": rowsAsCSV, "README.md": table}, runs: "t.csv", unread: "README.md"},
		"targets": {files: fileSet{"t.csv": rowsAsCSV, "README.md": "# Targets\n" + table}, runs: "t.csv"},
	})
}

func TestLocustsListOfFailuresIsNoUnreadResult(t *testing.T) {
	wantFindings(t, map[string]finding{
		"failures": {files: fileSet{"t.csv": rowsAsCSV, "run_failures.csv": "Method,Name,Error,Occurrences\nGET,/,a,9\nGET,/,b,2\n"}, runs: "t.csv"},
	})
}

func TestARunsMetadataIsNoResult(t *testing.T) {
	wantFindings(t, map[string]finding{
		"metadata": {files: fileSet{"t.csv": rowsAsCSV, "run_meta.csv": unknownWords}, runs: "t.csv"},
		"results":  {files: fileSet{"t.csv": rowsAsCSV, "run_2.csv": unknownWords}, runs: "t.csv", unread: "run_2.csv"},
	})
}
