package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

var (
	shellBlock = regexp.MustCompile("(?ms)^```sh\n(.*?)^```$")
	failsGate  = regexp.MustCompile(`(?m)^(.*\S) +#.*exit status 1\b.*$`)
)

// The commands of a page run in one shell, beside the files of demo. Each must exit 0, unless its comment says otherwise.
func TestWalkThroughs(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	for _, page := range []string{"buyer.md", "reviewer.md", "analyst.md"} {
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
				script += failsGate.ReplaceAllString(block[1], `status=0; $1 || status=$$?; test "$$status" = 1`)
			}
			shell := exec.CommandContext(t.Context(), "bash", "-c", script)
			shell.Dir = t.TempDir()
			if output, err := shell.CombinedOutput(); err != nil {
				t.Errorf("%v:\n%s", err, output)
			}
		})
	}
}
