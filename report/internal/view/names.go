package view

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/traceaudit/traceaudit/schema"
)

// WithLabels adds to a run's name the labels that it doesn't show already.
func WithLabels(name string, run *schema.Run) string {
	for _, pairs := range Labels(run) {
		shown := true
		for key, value := range run.Labels {
			shown = shown && strings.Contains(name, key) && strings.Contains(name, value)
		}
		name += When(!shown, " ("+pairs+")")
	}
	return name
}

// ShortNames drops what doesn't tell runs apart: the folders that all their files share, and the name of a file that
// is alone in its folder. A name that the owner declared stays whole.
func ShortNames(runs []schema.Run) []string {
	filesIn := map[string]map[string]bool{}
	common := ""
	for i := range runs {
		file := runs[i].MainFile()
		folder, _ := path.Split(file)
		if filesIn[folder] == nil {
			filesIn[folder] = map[string]bool{}
		}
		filesIn[folder][file] = true
		if i == 0 {
			common = folder
		}
		for !strings.HasPrefix(folder, common) {
			common, _ = path.Split(strings.TrimSuffix(common, "/"))
		}
	}
	names := make([]string, len(runs))
	for i := range runs {
		file := runs[i].MainFile()
		folder, _ := path.Split(file)
		label, byPath := strings.CutPrefix(runs[i].Name, file)
		switch {
		case !byPath:
			names[i] = runs[i].Name
		case len(filesIn[folder]) == 1 && folder != common:
			names[i] = strings.TrimSuffix(folder[len(common):], "/") + label
		default:
			names[i] = file[len(common):] + label
		}
		names[i] = WithLabels(names[i], &runs[i])
	}
	return names
}

// Occurrences counts how often each identity was met.
type Occurrences map[string]int

// Fingerprint hashes an identity with the number of times that it came before, so no two are alike.
func (o Occurrences) Fingerprint(identity ...string) string {
	key := strings.Join(identity, "\x00")
	o[key]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", key, o[key]))
	return fmt.Sprintf("%x", sum[:16])
}

// Numbered tells a name from those like it that came before.
func (o Occurrences) Numbered(name string) string {
	o[name]++
	return name + When(o[name] > 1, fmt.Sprintf(" (%d)", o[name]))
}

// RunPlace is the run's main file as a code host knows it.
func RunPlace(run *schema.Run) string { return cmp.Or(run.Location.Path, run.MainFile()) }

// RunLabels names each run without the checkout's folder, and tells apart those whose owners chose one name.
func RunLabels(runs []schema.Run) []string {
	namesakes, seen := Occurrences{}, Occurrences{}
	for i := range runs {
		namesakes[runs[i].Name]++
	}
	labels := make([]string, len(runs))
	for i := range runs {
		run := &runs[i]
		label := run.Name
		if rest, byPath := strings.CutPrefix(label, run.MainFile()); byPath {
			label = RunPlace(run) + rest
		} else if namesakes[label] > 1 {
			label += " (" + RunPlace(run) + ")"
		}
		labels[i] = seen.Numbered(WithLabels(label, run))
	}
	return labels
}
