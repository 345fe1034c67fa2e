package locate

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/traceaudit/traceaudit/schema"
)

func TestLocationsAreRelativeInsideTheWorkingFolder(t *testing.T) {
	root := filepath.ToSlash(t.TempDir())
	if err := os.Mkdir(root+"/repo", 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("repo", root+"/link"); err != nil {
		t.Skip(err)
	}
	for _, folder := range []string{"repo", "link"} {
		t.Chdir(filepath.Join(root, folder))
		for path, want := range map[string]string{
			"./a//b/../c.yaml": "a/c.yaml", root + "/repo/a.yaml": "a.yaml", root + "/link/a.zip/b.yaml": "a.zip/b.yaml",
			"../repo/a.yaml": "a.yaml", "../other/a.yaml": "../other/a.yaml", root + "/repo2/a.yaml": root + "/repo2/a.yaml",
			"s3://bucket/a.yaml": "s3://bucket/a.yaml", "": "",
		} {
			at := schema.Location{Path: path}
			if newWorkingFolder().move(&at); at.Path != want {
				t.Errorf("in %s, %q became %q, want %q", folder, path, at.Path, want)
			}
		}
	}
}

func TestAnErrorPointsAtItsLine(t *testing.T) {
	for message, want := range map[string]schema.Location{
		"t.jsonl:7: cause: more. Mend.": {Path: "t.jsonl", Line: 7},
		"locate.go:3: cause. Mend.":     {Path: "locate.go", Line: 3},
		"t.jsonl: row 7: cause. Mend.":  {Path: "t.jsonl"},
		"a cause at 10:30: it. Mend.":   {Path: "t.jsonl"},
	} {
		if got := faultOf(schema.InputError{Path: "t.jsonl", Message: message}); got != want {
			t.Errorf("%q: got %+v", message, got)
		}
	}
}
