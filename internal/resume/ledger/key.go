package ledger

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"reflect"
	"slices"
)

// Key is a hash. It can be part of a subject, to stand for something large.
type Key [16]byte

// Hash returns the key of a subject. It is the same on every machine, and in every
// release: stored fingerprints rest on it.
func Hash(subject ...any) Key {
	hash := sha256.New()
	for _, value := range subject {
		switch v := value.(type) {
		case string:
			fmt.Fprintf(hash, "text %d:%s", len(v), v)
		case int:
			fmt.Fprintf(hash, "int %d:", v)
		case []int:
			fmt.Fprintf(hash, "ints %v:", v)
		case []int32:
			writeLong(hash, v)
		case []uint32:
			writeLong(hash, v)
		case []int64:
			writeLong(hash, v)
		case []uint64:
			writeLong(hash, v)
		case []float64:
			writeLong(hash, v)
		default:
			fmt.Fprintf(hash, "bytes %d:", binary.Size(v))
			write(hash, v)
		}
	}
	return Key(hash.Sum(nil))
}

// writeLong writes in chunks, since binary.Write makes a copy.
func writeLong[T any](hash io.Writer, values []T) {
	const chunk = 1 << 12
	fmt.Fprintf(hash, "bytes %d:", binary.Size(values))
	for part := range slices.Chunk(values, chunk) {
		write(hash, part)
	}
}

func write(hash io.Writer, value any) {
	if err := binary.Write(hash, binary.LittleEndian, value); err != nil {
		panic(fmt.Sprintf("ledger: a subject cannot hold a %T", value))
	}
}

// keyOf returns the key of n results of type R.
func keyOf[R any](subject func() []any, n int) Key {
	return Hash(Method, reflect.TypeFor[R]().String(), n, Hash(subject()...))
}

// part returns the key of result i.
func (k Key) part(i int) Key {
	sum := sha256.Sum256(binary.LittleEndian.AppendUint64(k[:], uint64(i)))
	return Key(sum[:])
}
