package schema

import (
	"bytes"
	"encoding/json"

	strictjson "github.com/go-json-experiment/json"
)

// Optional holds a value that may be unknown. Its zero value is unknown, and is null in JSON.
type Optional[T comparable] struct {
	value T
	known bool
}

// Known returns an Optional that holds v.
func Known[T comparable](v T) Optional[T] { return Optional[T]{v, true} }

// Get returns the value, and whether there is one.
func (o Optional[T]) Get() (T, bool) { return o.value, o.known }

// IsKnown reports whether there is a value.
func (o Optional[T]) IsKnown() bool { return o.known }

// Is reports whether the value is known to be v.
func (o Optional[T]) Is(v T) bool { return o.known && o.value == v }

// Or returns the value, or fallback when it is unknown.
func (o Optional[T]) Or(fallback T) T {
	if o.known {
		return o.value
	}
	return fallback
}

// Else returns o when it is known, and other when it is not.
func (o Optional[T]) Else(other Optional[T]) Optional[T] {
	if o.known {
		return o
	}
	return other
}

// MarshalJSON writes the value, or null.
func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if !o.known {
		return []byte("null"), nil
	}
	return json.Marshal(o.value)
}

// UnmarshalJSON reads a value, or null.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	*o = Optional[T]{}
	if bytes.Equal(data, []byte("null")) {
		return nil
	}
	if err := strictjson.Unmarshal(data, &o.value); err != nil {
		return err
	}
	o.known = true
	return nil
}
