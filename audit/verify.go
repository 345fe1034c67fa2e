package audit

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/traceaudit/traceaudit/audit/internal/store"
	"github.com/traceaudit/traceaudit/schema"
)

// VerifyOptions are the settings of a verification. They are as in [Options]; all others come from the report.
type VerifyOptions struct {
	Jobs   int
	Stdin  io.Reader
	Limits Limits
}

// Verification is how a stored report compares with a new audit. The report holds when there are no Files and no Values.
type Verification struct {
	// Files lists the evidence that changed, went missing or was added, with its hashes as the values.
	Files []Difference
	// Values lists whatever else differs.
	Values []Difference
	// Notes say what a reader should know, though it is no difference.
	Notes []string
}

// Verify hashes and audits a report's evidence again, under the report's own settings. Its paths are taken from the
// working folder. It shows that the report follows from the evidence, and not that those settings are strict enough.
func Verify(ctx context.Context, stored *schema.Report, opts VerifyOptions) (*Verification, error) {
	again, err := optionsOf(stored, opts)
	if err != nil {
		return nil, err
	}
	fresh, err := Check(ctx, stored.Settings.Paths, again)
	if err != nil {
		// A config or a schedule that is gone or was changed stops a whole audit, and is a difference.
		if files := changedFiles(stored, &schema.Report{}, false); ctx.Err() == nil && len(files) > 0 {
			return &Verification{Files: files, Notes: []string{"The audit could not be made again: " + err.Error()}}, nil
		}
		if hasRedactedSetting(stored) {
			err = fmt.Errorf("%w A --set value was stored without its secrets: audit again without them, and verify that report.", err)
		}
		return nil, err
	}
	v := &Verification{Files: changedFiles(stored, fresh, true), Notes: asides(stored, fresh)}
	v.Values, err = differences(substance(stored), substance(fresh))
	if s := stored.Settings; slices.ContainsFunc(append([]string{s.Config, s.FollowUp}, s.Paths...), filepath.IsAbs) {
		v.Values = slices.DeleteFunc(v.Values, sameLocation)
	}
	return v, err
}

// sameLocation is for evidence with absolute paths: it can be verified from any folder, and its locations then start there.
func sameLocation(d Difference) bool {
	a, b := "/"+strings.Trim(d.Stored, `"`), "/"+strings.Trim(d.Found, `"`)
	return strings.HasSuffix(d.Path, ".location.path") && (strings.HasSuffix(a, b) || strings.HasSuffix(b, a))
}

func optionsOf(r *schema.Report, opts VerifyOptions) (Options, error) {
	s := r.Settings
	again := Options{Config: s.Config, Set: s.Set, FollowUp: s.FollowUp, Policy: policyOf(r), FailOn: r.FailOn, Jobs: opts.Jobs}
	again.Limits = opts.Limits
	if r.Shard != nil {
		again.Shard = Shard{r.Shard.Index, r.Shard.Count}
	}
	if len(s.Paths) == 0 {
		return again, errors.New("the report names no evidence under settings.paths. Give one that traceaudit check wrote.")
	}
	if s.Date != "" {
		var err error
		if again.Now, err = time.Parse(time.DateOnly, s.Date); err != nil {
			return again, fmt.Errorf("the report's settings.date is %q, which is no date. Give a report that traceaudit check wrote.", s.Date)
		}
	}
	if slices.Contains(s.Paths, "-") {
		stdin := bufio.NewReader(cmp.Or[io.Reader](opts.Stdin, strings.NewReader("")))
		if _, err := stdin.Peek(1); err != nil {
			return again, errors.New("the report's evidence came from standard input. Give it again, as in traceaudit verify report.json < trace.jsonl.")
		}
		again.Stdin = stdin
	}
	return again, nil
}

// policyOf gives the report's policy as it was loaded: with the places of its keys, and with its schedules relative
// to its file.
func policyOf(r *schema.Report) schema.Policy {
	p := r.Settings.Policy
	p.Claims, p.Origins = slices.Clone(p.Claims), map[string]schema.Location{}
	for i, use := range r.Waivers {
		p.Origins["waivers."+strconv.Itoa(i)] = use.Location
	}
	if len(r.Runs) == 0 {
		return p
	}
	answers := slices.DeleteFunc(slices.Clone(r.Runs[0].Claims), func(c schema.ClaimAnswer) bool { return !c.Required })
	for i := range min(len(answers), len(p.Claims)) {
		at, schedule := answers[i].Location, &p.Claims[i].Arrival.Schedule
		p.Origins["claims."+strconv.Itoa(i)] = at
		if relative, err := filepath.Rel(filepath.Dir(at.Path), *schedule); err == nil && *schedule != "" && !filepath.IsAbs(*schedule) {
			*schedule = relative
		}
	}
	return p
}

// changedFiles names each file once. Without a whole audit, the standard input and archives' members stay unjudged.
func changedFiles(stored, fresh *schema.Report, audited bool) (changed []Difference) {
	now, known, told := map[string]string{}, map[string]bool{}, map[[2]string]bool{}
	eachFile(fresh, func(_ string, f schema.File) { now[f.Path] = f.SHA256 })
	eachFile(stored, func(place string, f schema.File) {
		if _, ok := now[f.Path]; !ok {
			now[f.Path] = hashOf(f.Path)
		}
		unjudged := !audited && (f.Path == "-" || inArchive(f.Path))
		if key := [2]string{f.Path, f.SHA256}; now[f.Path] != f.SHA256 && !told[key] && !unjudged {
			changed, told[key] = append(changed, Difference{place, f.Path, f.SHA256, now[f.Path]}), true
		}
		known[f.Path] = true
	})
	eachFile(fresh, func(place string, f schema.File) {
		if !known[f.Path] {
			changed, known[f.Path] = append(changed, Difference{place, f.Path, "", f.SHA256}), true
		}
	})
	return changed
}

func eachFile(r *schema.Report, visit func(place string, f schema.File)) {
	for i := range r.Runs {
		for k, f := range r.Runs[i].Files {
			visit(fmt.Sprintf("runs[%d].files[%d].sha256", i, k), f)
		}
	}
}

// hashOf is empty for a file that can't be read.
func hashOf(path string) string {
	file, err := store.Open(path)
	if err != nil {
		return ""
	}
	sum, _ := file.SHA256()
	return sum
}

// substance leaves out of a report what changedFiles and asides speak of.
func substance(r *schema.Report) schema.Report {
	s := *r
	s.ToolVersion, s.Skipped, s.Runs = "", 0, slices.Clone(r.Runs)
	for i := range s.Runs {
		s.Runs[i].Files = slices.Clone(s.Runs[i].Files)
		for k := range s.Runs[i].Files {
			s.Runs[i].Files[k].SHA256 = ""
		}
	}
	return s
}

func asides(stored, fresh *schema.Report) (notes []string) {
	if stored.ToolVersion != fresh.ToolVersion {
		notes = append(notes, fmt.Sprintf("The report was made by traceaudit %s, and this is %s. Releases may differ in wording and rules.",
			stored.ToolVersion, fresh.ToolVersion))
	}
	if stored.Skipped != fresh.Skipped {
		notes = append(notes, fmt.Sprintf("Files that are no evidence, and were skipped: %d in the report, %d now.", stored.Skipped, fresh.Skipped))
	}
	if hasRedactedSetting(stored) {
		notes = append(notes, "A --set value was stored without its secrets, and was used as it stands in the report.")
	}
	if len(stored.Errors) > 0 {
		notes = append(notes, "The report has no hashes of the inputs that it could not audit, so only their errors were compared.")
	}
	return notes
}

func hasRedactedSetting(r *schema.Report) bool {
	return slices.ContainsFunc(r.Settings.Set, func(pair string) bool { return strings.Contains(pair, "[redacted]") })
}

// inArchive reports whether a file stands where the path has a folder.
func inArchive(path string) bool {
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		if info, err := os.Stat(folder); err == nil {
			return !info.IsDir()
		}
	}
	return false
}
