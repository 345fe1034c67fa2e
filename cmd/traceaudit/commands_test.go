package main

import (
	"archive/zip"
	"errors"
	"os"
	"reflect"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/traceaudit/traceaudit/schema"
)

// same-audit PATH PATH wants one run of each, with the same counts and latencies.
func sameAudit(ts *testscript.TestScript, _ bool, args []string) {
	var runs []schema.Run
	for _, path := range args {
		ts.Check(ts.Exec("traceaudit", "check", path, "--format", "json", "--fail-on", "never"))
		report, err := schema.ParseReport(path, []byte(ts.ReadFile("stdout")))
		ts.Check(err)
		if len(report.Runs) != 1 {
			ts.Fatalf("%s has %d runs", path, len(report.Runs))
		}
		run := report.Runs[0]
		runs = append(runs, schema.Run{Cohort: run.Cohort, Eventual: run.Eventual, Latency: run.Latency})
	}
	if !reflect.DeepEqual(runs[0], runs[1]) {
		ts.Fatalf("the audits differ")
	}
}

// zip FILE FOLDER packs a folder.
func zipFolder(ts *testscript.TestScript, _ bool, args []string) {
	file, err := os.Create(ts.MkAbs(args[0]))
	ts.Check(err)
	w := zip.NewWriter(file)
	ts.Check(errors.Join(w.AddFS(os.DirFS(ts.MkAbs(args[1]))), w.Close(), file.Close()))
}

// replace FILE OLD NEW... edits a file.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.NewReplacer(args[1:]...).Replace(ts.ReadFile(args[0]))), 0o600))
}
