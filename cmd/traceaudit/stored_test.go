package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"testing"
)

func TestASmallGzipIsNoLargeReport(t *testing.T) {
	t.Chdir(t.TempDir())
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(make([]byte, leastGunzipped+1))
	if err := errors.Join(err, w.Close(), os.WriteFile("r.json.gz", packed.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	const want = "r.json.gz: the report is past the limit of 128 MiB. If you trust it, decompress it first."
	if _, _, err := loadReport("r.json.gz"); fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}
