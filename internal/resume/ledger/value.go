package ledger

import (
	"bytes"
	"compress/flate"
	"encoding/gob"
	"fmt"
	"io"
	"reflect"
	"sync"
)

// A value is empty for a zero result. Otherwise it is one of these bytes and a gob.
const (
	plain byte = iota
	deflated
)

// longValue is the size from which a value is worth compressing by itself.
const longValue = 1 << 10

// A compressor takes a megabyte to set up.
var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // The level is valid.
	return w
}}

func encode[R any](result R) []byte {
	if reflect.ValueOf(&result).Elem().IsZero() {
		return nil
	}
	value := bytes.NewBuffer([]byte{plain})
	if err := gob.NewEncoder(value).Encode(result); err != nil {
		panic(fmt.Sprintf("ledger: a result cannot be a %T: %v", result, err))
	}
	if value.Len() < longValue {
		return bytes.Clone(value.Bytes())
	}
	short, w := bytes.NewBuffer([]byte{deflated}), compressors.Get().(*flate.Writer)
	defer compressors.Put(w)
	w.Reset(short)
	// Writes to memory do not fail.
	_, _ = w.Write(value.Bytes()[1:])
	_ = w.Close()
	return bytes.Clone(short.Bytes())
}

func decode[R any](value []byte) (result R, err error) {
	if len(value) == 0 {
		return result, nil
	}
	var source io.Reader = bytes.NewReader(value[1:])
	if value[0] == deflated {
		source = flate.NewReader(source)
	}
	err = gob.NewDecoder(source).Decode(&result)
	return result, err
}

// recall returns a stored result. One that cannot be read is dropped, to be computed again.
func recall[R any](l *Ledger, key Key) (result R, isKnown bool) {
	value, isKnown := l.find(key)
	if !isKnown {
		return result, false
	}
	result, err := decode[R](value)
	if err != nil {
		l.forget(key)
	}
	return result, err == nil
}

func remember[R any](l *Ledger, key Key, result R) { l.Adopt([]Entry{{key, encode(result)}}) }
