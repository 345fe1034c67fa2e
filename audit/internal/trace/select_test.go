package trace

import (
	"reflect"
	"slices"
	"testing"
)

// filled gives every column a row for each value. A text or a list has as many entries as its value says.
func filled(values ...int64) *Trace {
	made := &Trace{Rows: len(values)}
	fields := reflect.ValueOf(made).Elem()
	for f := range fields.NumField() {
		for _, v := range values {
			switch column := fields.Field(f).Addr().Interface().(type) {
			case *int:
			case *Texts:
				column.Append(slices.Repeat([]byte{byte(v)}, int(v)))
			case *Lists:
				column.Append(slices.Repeat([]Nanos{Nanos(v)}, int(v)))
			default:
				field := fields.Field(f)
				field.Set(reflect.Append(field, reflect.ValueOf(v).Convert(field.Type().Elem())))
			}
		}
	}
	return made
}

// A column that Select forgets would hold the wrong rows in every run of a table that has several.
func TestSelectKeepsEveryColumn(t *testing.T) {
	if got, want := filled(1, 2, 3).Select([]int{2, 0}), filled(3, 1); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	sparse := &Trace{Rows: 2, Outcome: []Outcome{Success, Failed}, TTFT: Times{1, NoTime}}
	if got := sparse.Select([]int{1}).TTFT; got != nil {
		t.Errorf("a column with no value is %v, want nil", got)
	}
	if got := sparse.Pick([]int{1}, InTurn).TTFT; !reflect.DeepEqual(got, Times{NoTime}) {
		t.Errorf("Pick gives %v for that column, want it kept", got)
	}
}

func TestRemoveClosesUpEveryColumn(t *testing.T) {
	for _, c := range []struct {
		rows []int
		left []int64
	}{
		{nil, []int64{1, 2, 0, 4, 5}},
		{[]int{0}, []int64{2, 0, 4, 5}},
		{[]int{4}, []int64{1, 2, 0, 4}},
		{[]int{1, 3}, []int64{1, 0, 5}},
		{[]int{0, 1, 2, 4}, []int64{4}},
	} {
		got := filled(1, 2, 0, 4, 5)
		got.Remove(c.rows, InTurn)
		if want := filled(c.left...); !reflect.DeepEqual(got, want) {
			t.Errorf("without the rows %v: got %+v, want %+v", c.rows, got, want)
		}
	}
}

func TestTextsAreTheSameWhenPacked(t *testing.T) {
	for _, c := range []struct {
		ids    []string
		packed bool
	}{
		{[]string{"aa", "bb", "cc", "dd"}, true},
		{[]string{"aa", "b", "ccc", "dd"}, false},
		{[]string{"aa", "bb", "cc", ""}, false},
		{[]string{"", "", "", "d"}, false},
	} {
		whole := &Trace{Rows: 4, Outcome: make([]Outcome, 4)}
		for _, id := range c.ids {
			whole.RequestID.Append([]byte(id))
		}
		whole.RequestID.Pack()
		if packed := whole.RequestID.Ends == nil; packed != c.packed || !whole.RequestID.Present() {
			t.Errorf("%q: packed is %t, want %t, and present is %t", c.ids, packed, c.packed, whole.RequestID.Present())
		}
		part := whole.Pick([]int{2, 0}, InTurn)
		whole.Remove([]int{0, 2}, InTurn)
		got := []string{string(part.RequestID.At(1)), string(whole.RequestID.At(0)), string(part.RequestID.At(0)), string(whole.RequestID.At(1))}
		if !slices.Equal(got, c.ids) {
			t.Errorf("the two parts hold %q, want %q", got, c.ids)
		}
	}
}
