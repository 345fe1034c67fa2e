package rules

import (
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/schema"
)

func TestARuleOfALaterReleaseIsJudgedByItsLevel(t *testing.T) {
	run := &schema.Run{Findings: []schema.Finding{
		{Rule: "later-warning", Severity: schema.Warning}, {Rule: noTrace.ID, Severity: schema.Warning}, {Rule: "later-error", Severity: schema.Error},
	}}
	if Sort(run.Findings); run.Findings[0].Rule != "later-error" || run.Findings[1].Rule != noTrace.ID {
		t.Errorf("sorted as %v", run.Findings)
	}
	if got := Verdict(run); !strings.HasSuffix(got, "the evidence has an error.") {
		t.Errorf("the verdict is %q", got)
	}
}
