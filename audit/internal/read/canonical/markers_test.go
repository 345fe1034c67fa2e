package canonical

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/tooltest"
	"github.com/traceaudit/traceaudit/schema"
)

// pooling gives each run's label and size, and a ? where its notes say that groups were pooled.
func pooling(t *testing.T, text string, whole bool) string {
	t.Helper()
	runs, err := Format.Read(source.Input{Files: source.Files{{File: store.FromBytes("t", []byte(text)), Role: schema.TraceFile}}, Whole: whole, Jobs: 1})
	if err != nil {
		return err.Error()
	}
	var got []string
	for _, run := range runs {
		pooled := strings.Repeat("?", strings.Count(strings.Join(run.Notes, " "), "fall into groups"))
		got = append(got, fmt.Sprintf("%s: %d%s", run.Label, run.Trace.Rows, pooled))
	}
	return strings.Join(got, "; ")
}

// paced writes n rows that each take 0.3 s, so many seconds apart. A # in the cells stands for the row's number.
func paced(start, gap float64, n int, cells string) []string {
	rows := make([]string, n)
	for i := range rows {
		rows[i] = fmt.Sprintf("%.3f,0.3,%s", start+gap*float64(i), strings.ReplaceAll(cells, "#", fmt.Sprint(i)))
	}
	return rows
}

func TestAFieldOfUnknownNameSplitsOnlyWhatTheRowsShow(t *testing.T) {
	const unix = 1_750_000_000
	type blocks = [][]string
	at := func(start float64, cells string) []string { return paced(start, 0.1, 20, cells) }
	for _, c := range []struct {
		name, fields string
		rows         blocks
		want         string
	}{
		{"a break", "k", blocks{at(0, "ok,1"), at(5, "ok,2")}, "k 1: 20; k 2: 20"},
		{"within a known condition", "qps,k", blocks{at(0, "ok,5,a"), at(5, "ok,5,b"), at(10, "ok,9,a")}, "qps 5, k a: 20; qps 5, k b: 20; qps 9, k a: 20"},
		{"two fields", "j,k", blocks{at(0, "ok,1,1"), at(5, "ok,1,2"), at(10, "ok,2,1"), at(15, "ok,2,2")}, "j 1, k 1: 20; j 1, k 2: 20; j 2, k 1: 20; j 2, k 2: 20"},
		{"ids that start again", "k,id", blocks{at(unix, "ok,1,#"), at(unix+2.3, "ok,2,#")}, "k 1: 20; k 2: 20"},
		{"ids and clocks that start again", "k,request_id", blocks{at(0, "ok,1,#"), at(0, "ok,2,#")}, "k 1: 20; k 2: 20"},
		{"words that may be a prompt", "q", blocks{at(0, "ok,hi there"), at(5, "ok,go on")}, "q #1: 20; q #2: 20"},
		{"a person", "username", blocks{at(0, "ok,ann"), at(5, "ok,bob")}, "username #1: 20; username #2: 20"},

		{"a bad stretch", "k", blocks{at(0, "ok,1"), at(2, "failed,2"), at(4, "ok,3")}, ": 60?"},
		{"a stretch with new ids", "k,request_id", blocks{at(0, "ok,1,#"), at(2, "ok,2,#")}, ": 40?"},
		{"a pause after a failure", "k", blocks{at(0, "ok,1"), paced(2, 0, 1, "failed,1"), at(9, "ok,2")}, ": 41?"},
		{"failures with no value", "k", blocks{at(0, "ok,1"), paced(2, 0.1, 70, "failed,"), at(9, "ok,2")}, ": 110?"},
		{"a pause like the others", "k", blocks{paced(0, 2, 20, "ok,1"), paced(41, 2, 20, "ok,2")}, ": 40?"},
		{"waves", "k", blocks{paced(0, 0.001, 20, "ok,1"), paced(5, 0.001, 20, "ok,2")}, ": 40?"},
		{"turns of conversations", "k,session_id", blocks{at(0, "ok,1,#"), at(9, "ok,2,#")}, ": 40?"},
		{"a pass of retries", "k,request_id", blocks{at(0, "failed,1,#"), at(9, "ok,2,#")}, ": 40?"},
		{"workers under an unknown name", "w,request_id", blocks{paced(0, 0.4, 20, "ok,1,#"), paced(0, 0.4, 20, "ok,2,#")}, ": 40?"},
		{"a value that comes back", "k", blocks{at(0, "ok,1"), at(5, "ok,2"), at(10, "ok,1")}, ": 60?"},

		{"workers", "worker,request_id", blocks{at(0, "ok,1,#"), at(0, "ok,2,#")}, ": 40"},
		{"mixed traffic", "k", blocks{sends(0, 60, everyNth(3, "ok,b"))}, ": 60"},
		{"a warm-up", "k,phase", blocks{at(0, "ok,1,warmup"), at(5, "ok,2,steady")}, ": 40"},
		{"a few rows for each prompt", "k", blocks{paced(0, 0.4, 3, "ok,1"), paced(9, 0.4, 3, "ok,2")}, ": 6"},
	} {
		rows := slices.Concat(c.rows...)
		for range 2 {
			text := "dispatched_at,e2e,outcome," + c.fields + "\n" + strings.Join(rows, "\n") + "\n"
			tooltest.WantSame(t, c.name, pooling(t, text, false), c.want)
			slices.Reverse(rows)
		}
	}
}

func TestAHashNamesARunAndIsNoSetting(t *testing.T) {
	for value, settings := range map[string]int{"66ceed92b03": 0, "2026-03-0": 0, "fast": 1} {
		runs := readRuns(t, "k", slices.Concat(paced(0, 0.1, 20, "ok,"+value+"1"), paced(9, 0.1, 20, "ok,"+value+"2")))
		tooltest.WantSame(t, "name", runs[1].Label, "k "+value+"2")
		tooltest.WantSame(t, value, len(runs[1].Labels), settings)
	}
}

func TestWithNoClockOnlyIDsShowRuns(t *testing.T) {
	rows := strings.Join(slices.Concat(paced(0, 1, 20, "1,#"), paced(0, 1, 20, "2,#")), "\n") + "\n"
	tooltest.WantSame(t, "ids", pooling(t, "x,e2e,k,request_id\n"+rows, false), "k 1: 20; k 2: 20")
	tooltest.WantSame(t, "no ids", pooling(t, "x,e2e,k,y\n"+rows, false), ": 40?")
}

func TestRowsThatAreSummedUpTogetherStayOneRun(t *testing.T) {
	rows := strings.Join(slices.Concat(paced(0, 0.1, 20, "1"), paced(9, 0.1, 20, "2")), "\n") + "\n"
	tooltest.WantSame(t, "runs", pooling(t, "dispatched_at,e2e,k\n"+rows, true), ": 40?")
}

func TestAnUnknownFieldCannotStopTheRead(t *testing.T) {
	text := strings.Repeat(`{"e2e":1,"k":1}`+"\n", 2000) + `{"e2e":1,"k":[{"a":1}]}` + "\n"
	tooltest.WantSame(t, "runs", pooling(t, text, false), ": 2001")
}
