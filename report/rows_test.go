package report_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/traceaudit/traceaudit/report"
	"github.com/traceaudit/traceaudit/schema"
)

func csvRecords(t *testing.T, r *schema.Report) [][]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(rendered(t, r, report.CSV, report.Options{}))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func TestTheRowFormatsAgree(t *testing.T) {
	r := audited(t, rl205, eight)
	r.Errors = []schema.InputError{{Path: "cut.jsonl", Message: "cut.jsonl:3: cut off."}}
	records := csvRecords(t, r)
	lines := json.NewDecoder(strings.NewReader(rendered(t, r, report.JSONL, report.Options{})))
	table := parquet.NewReader(strings.NewReader(rendered(t, r, report.Parquet, report.Options{})))
	if len(records) != 4 || table.NumRows() != 3 {
		t.Fatalf("%d records and %d rows", len(records), table.NumRows())
	}
	for _, record := range records[1:] {
		var object map[string]any
		if err := lines.Decode(&object); err != nil || len(object) != len(record) {
			t.Fatal(err, object)
		}
		rows := make([]parquet.Row, 1)
		if n, err := table.ReadRows(rows); n != 1 || err != nil && !errors.Is(err, io.EOF) {
			t.Fatal(n, err)
		}
		for i, name := range records[0] {
			want, stored := object[name], rows[0][i]
			agree := want == nil && record[i] == "" && stored.IsNull() || fmt.Sprint(want) == record[i] && stored.String() == record[i]
			if number, ok := want.(float64); ok {
				parsed, _ := strconv.ParseFloat(record[i], 64)
				agree = parsed == number && !stored.IsNull() && (stored.Double() == number || float64(stored.Int64()) == number)
			}
			if !agree || table.Schema().Fields()[i].Name() != name {
				t.Errorf("%s: jsonl has %v, csv %q and parquet %v", name, want, record[i], stored)
			}
		}
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "\t=1": "' =1", "a;=1": "a;'=1", "a\n=1": "a =1", "a-b": "a-b",
	} {
		if got := csvRecords(t, &schema.Report{Runs: []schema.Run{{Name: name}}})[1][1]; got != want {
			t.Errorf("%q became %q, want %q", name, got, want)
		}
	}
}
