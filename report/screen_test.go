package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/audit"
	"github.com/traceaudit/traceaudit/report"
	"github.com/traceaudit/traceaudit/schema"
)

func underDemand(t *testing.T, paths ...string) *schema.Report {
	t.Helper()
	peak := schema.Claim{ID: "peak", Arrival: schema.Arrival{Mode: schema.Open, Rate: schema.Known[schema.Rate](100), Pattern: "constant"}}
	r, err := audit.Check(t.Context(), paths, audit.Options{Policy: schema.Policy{Claims: []schema.Claim{peak}}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAPolicyPutsTheDecisionFirst(t *testing.T) {
	for name, r := range map[string]*schema.Report{"decision-of-one": underDemand(t, rl205), "decision": underDemand(t, rl205, eight)} {
		for extension, format := range map[string]report.Format{".txt": report.Text, ".md": report.Markdown} {
			out := rendered(t, r, format, report.Options{})
			golden(t, name+extension, out)
			wantRecognised(t, name+extension, []byte(out))
		}
	}
}

// Of 300 studies of three runs, the last serves the demand and the one before it has errors.
func TestManyStudiesKeepWhatMatters(t *testing.T) {
	const studies = 300
	r := underDemand(t, eight, rl205)
	runs, models := r.Runs, r.Studies
	r.Runs, r.Studies, r.Unread = nil, nil, []schema.Unread{{Path: "odd.csv", Reason: "It has no figures."}}
	for i := range studies {
		model := 0
		if i == studies-2 {
			model = 1
		}
		answer := models[model].Claims[0]
		answer.Run = 3 * i
		if i == studies-1 {
			answer.Status = schema.Supported
		}
		r.Runs = append(r.Runs, slices.Repeat(runs[model:model+1], 3)...)
		r.Studies = append(r.Studies, schema.Study{Name: fmt.Sprint("system ", i), Runs: []int{3 * i, 3*i + 1, 3*i + 2}, Claims: []schema.StudyClaim{answer}})
	}
	text := rendered(t, r, report.Text, report.Options{})
	lines := strings.Split(text, "\n")
	if len(lines) > 200 || slices.ContainsFunc(lines, func(line string) bool { return len(line) > 80 }) {
		t.Errorf("too long or too wide:\n%s", text)
	}
	for _, format := range []report.Format{report.Text, report.Markdown} {
		out := strings.Join(strings.Fields(rendered(t, r, format, report.Options{})), " ")
		for _, want := range []string{
			"1 of 300 studies is shown to serve peak: system 299.", "Left out: 292 more answers", "Left out: 288 more studies.",
			"system 298", "inflated-throughput in RL-205", "odd.csv: It has no figures.",
		} {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
	if all := rendered(t, r, report.Text, report.Options{Details: true}); strings.Contains(all, "Left out") || !strings.Contains(all, "\nsystem 150 ") {
		t.Error("details leave something out")
	}
}

// writeLoad writes 400 requests at a rate, which each take about the latency.
func writeLoad(t *testing.T, folder string, rate int, latency float64, config string) {
	t.Helper()
	var rows strings.Builder
	for i := range 400 {
		sent := float64(i) / float64(rate)
		fmt.Fprintf(&rows, `{"dispatched_at": %v, "ended_at": %v, "outcome": "success"}`+"\n", sent, sent+latency*(1+float64(i%7)/20))
	}
	writeFile(t, folder+"/trace.jsonl", rows.String())
	writeFile(t, folder+"/audit.yaml", fmt.Sprintf("arrival: {mode: open, rate: %d/s, pattern: constant}\n%s\n", rate, config))
}

// unwrapped audits the folder "runs" against a claim, and gives a format's words on one line.
func unwrapped(t *testing.T, claim schema.Claim, format report.Format) string {
	t.Helper()
	r, err := audit.Check(t.Context(), []string{"runs"}, audit.Options{Policy: schema.Policy{Claims: []schema.Claim{claim}}})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(rendered(t, r, format, report.Options{})), " ")
}

func TestOnlyTheRunsThatMissedAreNamedInAContradiction(t *testing.T) {
	t.Chdir(t.TempDir())
	for rate, latency := range map[int]float64{4: 0.2, 8: 2, 10: 3} {
		writeLoad(t, fmt.Sprint("runs/rate-", rate), rate, latency, "system: {model: wren-8b}")
	}
	out := unwrapped(t, demandAt("peak", "", 10), report.Text)
	if !strings.Contains(out, "claim-contradicted in rate-10: ") || !strings.Contains(out, "The rule also fires in rate-8.") {
		t.Error(out)
	}
}

func TestAServedDemandSaysWhyOtherRunsStillFail(t *testing.T) {
	for config, unlinked := range map[string]bool{"": true, "system: {model: wren-8b}": false} {
		t.Chdir(t.TempDir())
		writeLoad(t, "runs/rate-4", 4, 0.2, config)
		writeLoad(t, "runs/rate-10", 10, 0.3, config)
		out := unwrapped(t, demandAt("peak", "", 10), report.Text)
		if strings.HasPrefix(out, "FAIL") != unlinked || strings.Contains(out, "nothing says that they are one sweep") != unlinked {
			t.Error(out)
		}
	}
}

func TestStudiesOfAnotherWorkloadComeLastAndAreNotAskedAbout(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, tokens := range []int{10, 20, 30, 40, 50, 60, 70, 80, 90, 900} {
		writeLoad(t, fmt.Sprintf("runs/in%d", tokens), 4, 0.1+float64(tokens)/10000, fmt.Sprintf("system: {model: wren-8b}\nworkload: {input_tokens: %d}", tokens))
	}
	peak := demandAt("peak", "", 10)
	peak.Workload.InputTokens = schema.Known(900)
	peak.SLO.E2E = schema.Known[schema.Seconds](0.22)
	if _, rest, _ := strings.Cut(unwrapped(t, peak, report.Text), "met up to "); !strings.Contains(rest[:30], "900") {
		t.Errorf("the first answer is not that of the demand's workload: %s", rest)
	}
	if letter := unwrapped(t, peak, report.Letter); strings.Count(letter, "The nearest run is")+strings.Count(letter, "does not reach") != 1 {
		t.Error(letter)
	}
}
