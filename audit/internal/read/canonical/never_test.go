package canonical

import (
	"fmt"
	"testing"

	"github.com/traceaudit/traceaudit/audit/internal/read/tools/tooltest"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

func TestFlagsAloneGiveOutcomes(t *testing.T) {
	for text, want := range map[string]string{
		"e2e,timed_out\n1,true\n1,true\n":             "[timeout timeout]",
		"e2e,timed_out\n1,1\n1,1\n":                   "[timeout timeout]",
		"e2e,timeout\n1,true\n1,true\n":               "[timeout timeout]",
		"e2e,cancelled\n1,true\n1,true\n":             "[cancelled cancelled]",
		"e2e,timed_out\n1,true\n1,false\n,false\n":    "[timeout success unfinished]",
		"e2e,timed_out\n1,VERO\n1,FALSO\n":            "[timeout success]",
		"e2e,is_error\n1,t\n1,f\n1,N\n1,FALSCH\n":     "[failed success success success]",
		"e2e,rate_limited\n1,true\n1,\n":              "[rejected success]",
		"e2e,timed_out\n1,false\n1,false\n":           "[ ]",
		"e2e,timeout,status_code\n1,1,200\n1,1,200\n": "[success success]",
	} {
		tooltest.WantSame(t, text, fmt.Sprintf("%v", mustReadSheet(t, text, "").Trace.Outcome), want)
	}
	rows := mustReadSheet(t, "e2e,status,ok\n1,done,true\n1,done,false\n", "").Trace
	tooltest.WantSame(t, "a success that its flag denies", rows.Errored, trace.Flags{trace.NoFlag, trace.True})
}

func TestAFieldThatSaysNothingIsNotListedAsRead(t *testing.T) {
	for text, want := range map[string]int{
		"e2e,timed_out\n1,false\n1,false\n":               0,
		"e2e,timed_out\n1,false\n1,true\n":                1,
		"e2e,timed_out,outcome\n1,false,ok\n1,false,ok\n": 1,
		"e2e,timed_out,status\n1,false,\n1,false,\n":      0,
		"e2e,ok,ttft_ms\n1,,\n1,,\n":                      0,
		"e2e,err\n1,\n1,\n":                               1,
	} {
		tooltest.WantSame(t, text, len(mustReadSheet(t, text, "").Columns), want)
	}
}

func TestAPlaceholderReadsAsAnEmptyCell(t *testing.T) {
	for _, c := range []struct {
		text         string
		placeholders []string
	}{
		{"dispatched_at,first_token_at,outcome\n1,1.25,ok\n2,%s,failed\n", []string{"0", "-1", "inf"}},
		{"dispatched_at,first_token_at,outcome\n1,1.25,ok\n2,%s,ok\n", []string{"0", "-1", "2"}},
		{"dispatched_at,ended_at,outcome\n1,1.25,ok\n2,%s,timeout\n", []string{"0", "-1", "inf"}},
		{"dispatched_at,ended_at,error\n1,1.25,\n2,%s,\n", []string{"0", "inf"}},
		{"ttft_ms,outcome\n125,ok\n%s,ok\n", []string{"0", "-1", "inf"}},
		{"dispatched_at,ttft,outcome\n1750000000,0.25,ok\n1750000001.5,%s,failed\n", []string{"-1750000001.5"}},
		{"e2e,outcome\n0.25,ok\n%s,ok\n", []string{"0"}},
		{"dispatched_at,e2e,outcome\n1,0.25,ok\n2,%s,failed\n", []string{"0", "-1", "inf"}},
	} {
		want := mustReadSheet(t, fmt.Sprintf(c.text, ""), "").Trace
		for _, placeholder := range c.placeholders {
			text := fmt.Sprintf(c.text, placeholder)
			tooltest.WantSame(t, text, mustReadSheet(t, text, "").Trace, want)
		}
	}
	coarse := mustReadSheet(t, "e2e,outcome\n1,ok\n0,ok\n", "").Trace
	tooltest.WantSame(t, "0 on a clock of whole seconds", coarse.E2E, trace.Times{trace.Second, 0})
}

func TestADurationWinsOverWholeSeconds(t *testing.T) {
	const ms = trace.Millisecond
	rows := mustReadSheet(t, "dispatched_at,ended_at,e2e\n1750000001,1750000001,0.4\n1750000002,1750000009,0.6\n", "").Trace
	tooltest.WantSame(t, "only an end that the duration bears out is dropped", rows.EndedAt, trace.Times{trace.NoTime, 1750000009 * trace.Second})
	tooltest.WantSame(t, "durations", rows.E2E, trace.Times{400 * ms, 600 * ms})
}

func TestASuccessCannotBeEndless(t *testing.T) {
	for text, start := range map[string]string{
		"e2e,outcome\n1,ok\n,ok\ninf,ok\n":                     `t:4: "e2e" is infinite`,
		`{"dispatched_at":1,"ended_at":Infinity,"status":200}`: `t:1: "ended_at" is infinite`,
	} {
		_, err := readSheet(t, text, "")
		tooltest.WantErrorStart(t, err, start)
	}
}
