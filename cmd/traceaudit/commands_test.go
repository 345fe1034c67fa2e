package main

import (
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"reflect"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/traceaudit/traceaudit/report"
	"github.com/traceaudit/traceaudit/schema"
)

// same-audit PATH PATH wants one run of each, with the same counts and latencies.
func sameAudit(ts *testscript.TestScript, _ bool, args []string) {
	var runs []schema.Run
	for _, path := range args {
		ts.Check(ts.Exec("traceaudit", "check", path, "--format", "json", "--fail-on", "never"))
		stored, err := schema.ParseReport(path, []byte(ts.ReadFile("stdout")))
		ts.Check(err)
		if len(stored.Runs) != 1 {
			ts.Fatalf("%s has %d runs", path, len(stored.Runs))
		}
		run := stored.Runs[0]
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

// gzip FILE writes FILE.gz.
func gzipFile(ts *testscript.TestScript, _ bool, args []string) {
	file, err := os.Create(ts.MkAbs(args[0] + ".gz"))
	ts.Check(err)
	w := gzip.NewWriter(file)
	_, err = io.WriteString(w, ts.ReadFile(args[0]))
	ts.Check(errors.Join(err, w.Close(), file.Close()))
}

// each-format runs traceaudit once for every format, whose name stands for FORMAT in the arguments:
//
//	each-format exits STATUS ARG...
//	each-format prints FILE STATUS ARG...   also wants the file's bytes on standard output
//	each-format lacks TEXT STATUS ARG...    also wants the text on neither stream
func eachFormat(ts *testscript.TestScript, _ bool, args []string) {
	for _, format := range report.Formats() {
		var words []string
		for _, arg := range args {
			words = append(words, strings.ReplaceAll(arg, "FORMAT", string(format)))
		}
		if words[0] == "exits" {
			exits(ts, false, words[1:])
			continue
		}
		exits(ts, false, words[2:])
		switch stdout := ts.ReadFile("stdout"); {
		case words[0] == "prints" && stdout != ts.ReadFile(words[1]):
			ts.Fatalf("the %s output differs from %s", format, words[1])
		case words[0] == "lacks" && strings.Contains(stdout+ts.ReadFile("stderr"), words[1]):
			ts.Fatalf("%s reached the %s output", words[1], format)
		}
	}
}
