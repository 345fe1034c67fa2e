package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	shellBlock  = regexp.MustCompile("(?ms)^```sh\n(.*?)^```$")
	sampleBlock = regexp.MustCompile("(?ms)^```text\n(.*?)^```$")
	goBlock     = regexp.MustCompile("(?ms)^```go\n(.*?)^```$")
	// asInstalled runs the README's commands with the built program, and leaves out the one that runs these tests.
	asInstalled = strings.NewReplacer("go run ./cmd/traceaudit", "traceaudit", "go test ./...", "")
	failsGate   = regexp.MustCompile(`(?m)^(.*\S) +#.*exit status 1\b.*$`)
)

// The commands of a page run in one shell, beside the files of demo. Each must exit 0, unless its comment says otherwise.
// Together they must print each sample that the page shows.
func TestWalkThroughs(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	pages := []string{"buyer.md", "reviewer.md", "analyst.md", "vendor.md", "reports.md", "compare.md", "archives.md", "../README.md"}
	for _, page := range pages {
		t.Run(page, func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
			if err != nil {
				t.Fatal(err)
			}
			blocks := shellBlock.FindAllStringSubmatch(string(text), -1)
			if len(blocks) == 0 {
				t.Fatal("the page has no commands")
			}
			script := "set -euxo pipefail\ntraceaudit demo fixtures\n"
			for _, block := range blocks {
				script += failsGate.ReplaceAllString(asInstalled.Replace(block[1]), `status=0; $1 || status=$$?; test "$$status" = 1`)
			}
			shell := exec.CommandContext(t.Context(), "bash", "-c", script)
			shell.Dir = t.TempDir()
			output, err := shell.CombinedOutput()
			if err != nil {
				t.Errorf("%v:\n%s", err, output)
			}
			for _, sample := range sampleBlock.FindAllSubmatch(text, -1) {
				if !bytes.Contains(output, sample[1]) {
					t.Errorf("no command prints this sample:\n%s\nThey print:\n%s", sample[1], output)
				}
			}
		})
	}
}

func TestTheLibrarysPageShowsExamplesThatRun(t *testing.T) {
	var examples []byte
	for _, name := range []string{"audit/example_test.go", "audit/decision_example_test.go", "report/example_test.go"} {
		examples = append(examples, bytes.ReplaceAll(manualFile(t, "../"+name), []byte("\n\t"), []byte("\n"))...)
	}
	blocks := goBlock.FindAllSubmatch(manualFile(t, "library.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, block := range blocks {
		if !bytes.Contains(examples, block[1]) {
			t.Errorf("no example has this code:\n%s", block[1])
		}
	}
}
