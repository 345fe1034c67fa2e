package catalog

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/schema"
)

func TestEveryEntryIsWhole(t *testing.T) {
	for i, r := range All() {
		if Rank(r.ID) != i {
			t.Errorf("%s is listed twice", r.ID)
		}
		if slices.Contains([]string{r.ID, string(r.Level), r.Fires, r.Why, r.Mend}, "") || r.Level == schema.Error && r.Gist == "" {
			t.Errorf("%s lacks part of its explanation", r.ID)
		}
		if (r.Doubts == 0) != (r.DoubtReason == "") {
			t.Errorf("%s needs both what it puts in doubt and the reason", r.ID)
		}
	}
}

var ruleID = regexp.MustCompile("`([a-z-]+)`")

func TestTheManualListsEveryRuleUnderItsLevel(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(manual), "| About | Errors | Warnings | Notes |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	listed := map[string]schema.Severity{}
	for row := range strings.Lines(table) {
		cells := strings.Split(row, "|")[2:]
		for column, level := range []schema.Severity{schema.Error, schema.Warning, schema.Note} {
			for _, id := range ruleID.FindAllStringSubmatch(cells[column], -1) {
				listed[id[1]] = level
			}
		}
	}
	for _, r := range All() {
		if listed[r.ID] != r.Level {
			t.Errorf("docs/rules.md should list %s under the level %s", r.ID, r.Level)
		}
		delete(listed, r.ID)
	}
	for id := range listed {
		t.Errorf("docs/rules.md lists %s, which is no rule", id)
	}
}

func TestDoubts(t *testing.T) {
	findings := []schema.Finding{{Rule: ExcludedRequests.ID}, {Rule: Retries.ID}, {Rule: "a-later-rule"}, {Rule: MappingConflict.ID}}
	for about, want := range map[Subjects][]string{
		Everything: {ExcludedRequests.DoubtReason, MappingConflict.DoubtReason},
		TTFT:       {MappingConflict.DoubtReason},
	} {
		if got := Doubts(findings, about); !slices.Equal(got, want) {
			t.Errorf("about %06b: got %q, want %q", about, got, want)
		}
	}
}

func TestOnlyAFaultThatCanWorsenExcusesAMiss(t *testing.T) {
	findings := []schema.Finding{{Rule: ExcludedRequests.ID}, {Rule: ImplausibleTiming.ID}}
	for about, want := range map[Subjects][]string{Rows | E2E: nil, Rows | TPOT: {ImplausibleTiming.DoubtReason}} {
		if got := Excuses(findings, about); !slices.Equal(got, want) {
			t.Errorf("about %b: got %q, want %q", about, got, want)
		}
	}
}
