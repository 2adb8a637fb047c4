// Package record turns a result, which is a struct with JSON tags, into JSON and into CSV.
//
// It follows encoding/json, except that a number which is not finite is null, and that a
// field may have one of these in a tag named "record":
//
//	inline    the fields of this struct stand among those of its parent, and are null if it is nil
//	nullzero  the zero value is null
//	nocsv     the field is none of the default columns of a table
//
// Of ignores a struct's methods, so a MarshalJSON can be one call of JSON.
package record

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Record is a JSON object whose keys keep their order.
type Record []Field

// Field is a key with its value: nil, a Record, a []any, a number, a string or a bool.
type Field struct {
	Name  string
	Value any

	// isOmitted leaves the key out of JSON, and its cell of a table empty.
	isOmitted  bool
	isNoColumn bool
}

// number is finite, and written with every digit and no exponent.
type number struct {
	value float64
	bits  int
}

func (n number) String() string { return strconv.FormatFloat(n.value, 'f', -1, n.bits) }

func (n number) MarshalJSON() ([]byte, error) { return []byte(n.String()), nil }

// JSON returns a result as one JSON object.
func JSON(result any) ([]byte, error) { return Of(result).MarshalJSON() }

// Of returns the fields of a struct, or of a pointer to one. A Record stays as it is.
func Of(result any) Record {
	if r, isRecord := result.(Record); isRecord {
		return r
	}
	return fieldsOf(reflect.ValueOf(result))
}

// With returns a copy in which the key has the value. A new key goes at the end.
func (r Record) With(name string, value any) Record {
	field := Field{Name: name, Value: valueOf(reflect.ValueOf(value))}
	r = slices.Clone(r)
	at := slices.IndexFunc(r, func(f Field) bool { return f.Name == name })
	if at < 0 {
		return append(r, field)
	}
	r[at] = field
	return r
}

// Has reports whether the JSON object has the key.
func (r Record) Has(name string) bool {
	return slices.ContainsFunc(r, func(f Field) bool { return f.Name == name && !f.isOmitted })
}

// MarshalJSON implements json.Marshaler.
func (r Record) MarshalJSON() ([]byte, error) {
	text := bytes.NewBufferString("{")
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	for _, field := range r {
		if field.isOmitted {
			continue
		}
		if text.Len() > 1 {
			text.WriteByte(',')
		}
		text.WriteString(strconv.Quote(field.Name) + ":")
		if err := encoder.Encode(field.Value); err != nil {
			return nil, err
		}
		text.Truncate(text.Len() - len("\n"))
	}
	return append(text.Bytes(), '}'), nil
}

// fieldsOf takes a struct, or a pointer to one. That of a nil pointer has every key, all null.
func fieldsOf(v reflect.Value) (r Record) {
	if v.Kind() == reflect.Pointer && v.IsNil() {
		r = fieldsOf(reflect.Zero(v.Type().Elem()))
		for i := range r {
			r[i].Value = nil
		}
		return r
	}
	for field, value := range reflect.Indirect(v).Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		marks := field.Tag.Get("record")
		switch {
		case marks == "inline" || field.Anonymous && name == "":
			r = append(r, fieldsOf(value)...)
		case name != "" && name != "-":
			f := Field{Name: name, isNoColumn: marks == "nocsv"}
			f.isOmitted = strings.HasPrefix(option, "omit") && value.IsZero()
			if !f.isOmitted && (marks != "nullzero" || !value.IsZero()) {
				f.Value = valueOf(value)
			}
			r = append(r, f)
		}
	}
	return r
}

func valueOf(v reflect.Value) any {
	switch v.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Pointer, reflect.Interface:
		return valueOf(v.Elem())
	case reflect.Struct:
		return fieldsOf(v)
	case reflect.Float32, reflect.Float64:
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
			return nil
		}
		return number{value: v.Float(), bits: v.Type().Bits()}
	case reflect.String:
		return v.String()
	case reflect.Slice:
		return listOf(v)
	}
	return v.Interface()
}

func listOf(v reflect.Value) any {
	if r, isRecord := v.Interface().(Record); isRecord {
		return r
	}
	if v.IsNil() {
		return nil
	}
	items := make([]any, v.Len())
	for i := range items {
		items[i] = valueOf(v.Index(i))
	}
	return items
}
