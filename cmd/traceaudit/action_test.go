package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type compositeAction struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct {
		Steps []struct {
			ID, Run string
			Env     map[string]string
		}
	}
}

// actionJob is what a runner has after the action's step.
type actionJob struct {
	status       int
	log, summary string
	outputs      map[string]string
}

// runAction does for the action's script what a runner does, going by action.yml.
func runAction(t *testing.T, workspace string, with map[string]string) actionJob {
	t.Helper()
	folder, err := filepath.Abs("../../.github/actions/audit")
	if err != nil {
		t.Fatal(err)
	}
	read := func(path ...string) string {
		content, _ := os.ReadFile(filepath.Join(path...)) // a step needn't write a summary
		return string(content)
	}
	var action compositeAction
	if err := yaml.Unmarshal([]byte(read(folder, "action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	step, temp := action.Runs.Steps[len(action.Runs.Steps)-1], t.TempDir()
	if strings.Contains(step.Run, "${{") {
		t.Fatalf("an expression is pasted into the script: %s", step.Run)
	}
	command := exec.Command("bash", "-eo", "pipefail", "-c", step.Run)
	command.Dir, command.Env = workspace, append(os.Environ(), "GITHUB_ACTION_PATH="+folder, "RUNNER_TEMP="+temp,
		"GITHUB_OUTPUT="+filepath.Join(temp, "output"), "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"))
	for name, input := range action.Inputs {
		value, given := with[name]
		if !given {
			value = input.Default
		}
		for variable, expression := range step.Env {
			if expression == "${{ inputs."+name+" }}" {
				command.Env = append(command.Env, variable+"="+value)
			}
		}
	}
	log, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	job := actionJob{command.ProcessState.ExitCode(), string(log), read(temp, "summary"), map[string]string{}}
	for line := range strings.Lines(read(temp, "output")) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		for name, output := range action.Outputs {
			if output.Value == "${{ steps."+step.ID+".outputs."+key+" }}" {
				job.outputs[name] = value
			}
		}
	}
	return job
}

func TestAction(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("it takes bash, and names that Windows doesn't allow")
	}
	const awkward = "-my $(touch made) * run"
	for name, c := range map[string]struct {
		with                map[string]string
		status              int
		log, summary, sarif string
	}{
		"passes": {map[string]string{"fail-on": "never"}, 0, `\A::error file=`, "## traceaudit: PASS", ""},
		"fails": {
			map[string]string{"paths": "\n " + awkward + "\r\n", "config": awkward + "/audit.yaml", "sarif-file": "out put.json"},
			1, `\A::error file=` + regexp.QuoteMeta(awkward) + `/audit.yaml,line=6,title=rate-gap::`, "**error** rate-gap", "out put.json",
		},
		"can't audit a path": {
			map[string]string{"paths": ".\nno ##[group]"}, 2, `\n::stop-commands::\w{32}\ntraceaudit: no ## \[group\]: .*\n\n::\w{32}::\n\z`, "**Not audited**", "",
		},
		"can't start": {map[string]string{"policy": "missing.yaml"}, 2, `(?s)missing.yaml: .*::error title=traceaudit::No report`, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			workspace := t.TempDir()
			if err := os.CopyFS(filepath.Join(workspace, awkward), os.DirFS("../../fixtures/rl205")); err != nil {
				t.Fatal(err)
			}
			job := runAction(t, workspace, c.with)
			if job.outputs["exit-status"] != strconv.Itoa(c.status) || job.status != c.status || (job.outputs["passed"] == "true") != (c.status == 0) ||
				!regexp.MustCompile(c.log).MatchString(job.log) || !strings.Contains(job.summary, c.summary) {
				t.Errorf("got %+v", job)
			}
			if _, err := os.Stat(job.outputs["report"]); (err == nil) != (c.summary != "") {
				t.Errorf("the report is %q: %v", job.outputs["report"], err)
			}
			if sarif, _ := os.ReadFile(filepath.Join(workspace, c.sarif)); c.sarif != "" && !strings.Contains(string(sarif), `"ruleId": "rate-gap"`) {
				t.Errorf("the SARIF file holds %q", sarif)
			}
			if _, err := os.Stat(filepath.Join(workspace, "made")); err == nil {
				t.Error("an input was run as code")
			}
		})
	}
}
