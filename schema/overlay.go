package schema

import (
	"cmp"
	"maps"
	"reflect"
	"strings"
)

// Overlay returns c with every key that later declares replaced, in Origins too. Claims are replaced as a list.
// An earlier pattern or CV that the later arrival contradicts is dropped. Neither config is changed.
func (c Config) Overlay(later Config) Config {
	was, now := c.Arrival, later.Arrival
	leavesOpen := now.Mode != "" && now.Mode != Open && was.Mode != "" && was.Mode != now.Mode
	changesPattern := now.Pattern != "" && was.Pattern != "" && now.Pattern != was.Pattern
	if leavesOpen || changesPattern || contradicts(now.Pattern, was.CV) {
		c.Arrival.CV = Optional[float64]{}
		c.Origins = without(c.Origins, "arrival.cv")
	}
	if leavesOpen || contradicts(was.Pattern, now.CV) {
		c.Arrival.Pattern = ""
		c.Origins = without(c.Origins, "arrival.pattern")
	}
	return c.overlayKeys(later)
}

func (c Config) overlayKeys(later Config) Config {
	if len(later.Claims) > 0 {
		c.Origins = without(c.Origins, "claims")
	}
	later.Columns = maps.Clone(later.Columns)
	for name, column := range later.Columns {
		earlier, mapped := c.Columns[name]
		if !mapped {
			continue
		}
		if later.namesField(name) {
			if c.namesField(name) && column.From != earlier.From {
				// The unit and words of one field say nothing about another.
				c.Origins = without(c.Origins, "columns."+name)
				continue
			}
			earlier.From = column.From
		}
		overlay(reflect.ValueOf(&earlier.Values).Elem(), reflect.ValueOf(column.Values))
		earlier.Unit = cmp.Or(column.Unit, earlier.Unit)
		later.Columns[name] = earlier
	}
	overlay(reflect.ValueOf(&c).Elem(), reflect.ValueOf(later))
	return c
}

// namesField is false for a column whose From is only the default.
func (c Config) namesField(column string) bool {
	_, declared := c.Origins["columns."+column+".from"]
	return declared || c.Columns[column].From != column
}

// overlay walks the types, so that a key added to Config can't be forgotten here.
func overlay(into, later reflect.Value) {
	switch kind := later.Kind(); {
	case later.IsZero() || (kind == reflect.Slice && later.Len() == 0):
	case kind == reflect.Struct && later.Type().Field(0).IsExported(): // a section, not an Optional
		for i := range later.NumField() {
			overlay(into.Field(i), later.Field(i))
		}
	case kind == reflect.Map:
		merged := reflect.MakeMap(later.Type())
		for _, source := range []reflect.Value{into, later} {
			for key, value := range source.Seq2() {
				merged.SetMapIndex(key, value)
			}
		}
		into.Set(merged)
	default:
		into.Set(later)
	}
}

// without copies origins, less a key and all that stands under it.
func without(origins map[string]Location, key string) map[string]Location {
	origins = maps.Clone(origins)
	maps.DeleteFunc(origins, func(path string, _ Location) bool { return path == key || strings.HasPrefix(path, key+".") })
	return origins
}
