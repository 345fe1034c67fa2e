package audit_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/audit"
	"github.com/traceaudit/traceaudit/schema"
)

// row is one line of a canonical trace. Times are seconds.
type row map[string]any

type rows []row

// paced makes n successes at a constant rate. Request i takes 100 + i%50 ms, of which 20 to 26 pass before its first token.
func paced(n int, rate float64) rows {
	all := make(rows, n)
	for i := range all {
		all[i] = request(i, float64(i)/rate, 0.100+float64(i%50)/1000)
	}
	return all
}

func request(i int, sent, took float64) row {
	return row{
		"request_id": fmt.Sprint("r", i), "dispatched_at": sent, "first_token_at": sent + 0.020 + float64(i%7)/1000,
		"ended_at": sent + took, "outcome": "success", "output_tokens": 11,
	}
}

// poisson makes n successes with exponential gaps.
func poisson(n int, rate float64) rows {
	random, now, all := rand.New(rand.NewPCG(1, 2)), 0.0, make(rows, n)
	for i := range all {
		all[i] = request(i, now, 0.1+random.Float64()/10)
		now += random.ExpFloat64() / rate
	}
	return all
}

// looped makes n successes by users who each wait for their answer, and then think.
func looped(n, users int, think float64) rows {
	random, free, all := rand.New(rand.NewPCG(3, 4)), make([]float64, users), make(rows, n)
	for i := range all {
		user := slices.Index(free, slices.Min(free))
		sent, took := free[user]+0.0001, 0.1+random.Float64()/5
		all[i], free[user] = request(i, sent, took), sent+took+think
		all[i]["session_id"] = user
	}
	return all
}

// each edits the rows from one index up to another.
func (all rows) each(from, to int, edit func(r row)) rows {
	for _, r := range all[from:to] {
		edit(r)
	}
	return all
}

func (all rows) set(from, to int, column string, value any) rows {
	return all.each(from, to, func(r row) { r[column] = value })
}

func (all rows) without(columns ...string) rows {
	return all.each(0, len(all), func(r row) {
		for _, column := range columns {
			delete(r, column)
		}
	})
}

// scheduled records that each request was due when it now stands as sent.
func (all rows) scheduled() rows {
	return all.each(0, len(all), func(r row) { r["intended_at"] = r["dispatched_at"] })
}

func (r row) time(column string) float64 { return r[column].(float64) }

func reject(r row) {
	r["outcome"], r["ended_at"], r["first_token_at"], r["output_tokens"] = "rejected", r.time("dispatched_at")+0.002, nil, nil
}

func abandon(r row) {
	r["outcome"], r["ended_at"], r["first_token_at"], r["output_tokens"] = "unfinished", nil, nil, nil
}

func withhold(r row) {
	abandon(r)
	r["outcome"], r["dispatched_at"] = "undispatched", nil
}

func delay(seconds float64, columns ...string) func(row) {
	return func(r row) {
		for _, column := range columns {
			r[column] = r.time(column) + seconds
		}
	}
}

func sendLater(seconds float64) func(row) {
	return delay(seconds, "dispatched_at", "first_token_at", "ended_at")
}

// queued makes each request wait that much longer than the one before.
func (all rows) queued(step float64) rows {
	for i, r := range all {
		delay(step*float64(i), "first_token_at", "ended_at")(r)
	}
	return all
}

func (all rows) jsonl() string {
	var text strings.Builder
	for _, r := range all {
		line, _ := json.Marshal(r)
		text.Write(append(line, '\n'))
	}
	return text.String()
}

// evidence is a folder's files, by name.
type evidence map[string]string

func traced(all rows, config string) evidence {
	return evidence{"trace.jsonl": all.jsonl(), "audit.yaml": config}
}

func (e evidence) with(name, content string) evidence {
	e[name] = content
	return e
}

func (e evidence) write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range e {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (e evidence) report(t testing.TB) *schema.Report {
	t.Helper()
	report, err := audit.Check(t.Context(), []string{e.write(t)}, audit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func (e evidence) run(t testing.TB) schema.Run {
	t.Helper()
	report := e.report(t)
	if len(report.Errors) > 0 || len(report.Runs) != 1 {
		t.Fatalf("got %d runs and the errors %v, want one run", len(report.Runs), report.Errors)
	}
	return report.Runs[0]
}

func findingOf(run schema.Run, rule string) (schema.Finding, bool) {
	for _, f := range run.Findings {
		if f.Rule == rule {
			return f, true
		}
	}
	return schema.Finding{}, false
}

const (
	constant10 = "arrival: {mode: open, rate: 10, pattern: constant}\n"
	poisson10  = "arrival: {mode: open, rate: 10, pattern: poisson}\n"
	closed4    = "arrival: {mode: closed, concurrency: 4}\n"
)
