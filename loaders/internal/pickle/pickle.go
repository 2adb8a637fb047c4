// Package pickle reads the binary pickles of Python as inert data: a call is recorded,
// and never made. The opcodes are those that Python's pickletools module documents.
//
// The library for this, nlpodyssey/gopickle, allocates whatever length a file declares,
// panics on some bytes, and fills a dictionary in quadratic time.
package pickle

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// Object is a tuple, list or dictionary, or what calling a class would give. Other values
// are nil, bool, int, Class, or []byte for any string. Objects may hold one another in cycles.
type Object struct {
	// Class is empty for a tuple, list or dictionary.
	Class Class
	Args  []any
	// Items has the elements, or each key and then its value.
	Items []any
	// State is what __setstate__ would get.
	State any
}

// Class names a class or a function, as "module.name".
type Class string

var errDamaged = errors.New("the pickle is damaged or cut short")

// machine's first error lasts, and makes its reads return nothing.
type machine struct {
	data    []byte
	allowed []Class
	stack   []any
	marks   []int
	memo    map[int]any
	err     error
}

// Load reads a pickle of protocol 2 to 4 that names none but the allowed classes. Time and
// memory are linear in its size. Now and then it passes an estimate of the memory taken to
// check, whose error stops it. Strings point into data.
func Load(data []byte, allowed []Class, check func(bytes int64) error) (any, error) {
	const proto, stop, bytesPerStep = 0x80, '.', 128
	if len(data) == 0 || data[0] != proto {
		return nil, errors.New("this is no pickle of protocol 2 or later")
	}
	m := &machine{data: data, allowed: allowed, memo: map[int]any{}}
	for steps := int64(1); m.err == nil; steps++ {
		if opcode := byte(m.unsigned(1)); opcode == stop {
			return m.pop(), m.err
		} else if !m.pushValue(opcode) && !m.build(opcode) && !m.keepTrack(opcode) {
			m.fail(errDamaged)
		}
		if steps%(1<<16) == 0 {
			m.fail(check(steps * bytesPerStep))
		}
	}
	return nil, m.err
}

func (m *machine) fail(err error) {
	if m.err == nil {
		m.err = err
	}
}

func (m *machine) take(n int) (taken []byte) {
	if n < 0 || n > len(m.data) {
		m.fail(errDamaged)
		return nil
	}
	taken = m.data[:n]
	m.data = m.data[n:]
	return taken
}

func (m *machine) unsigned(size int) (n int) {
	for i, b := range m.take(size) {
		n |= int(b) << (8 * i)
	}
	return n
}

func (m *machine) signed(size int) int {
	if size > 8 {
		m.fail(errDamaged)
		return 0
	}
	return m.unsigned(size) << (64 - 8*size) >> (64 - 8*size)
}

func (m *machine) line() []byte {
	return bytes.TrimSuffix(m.take(bytes.IndexByte(m.data, '\n')+1), []byte("\n"))
}

func (m *machine) push(value any) { m.stack = append(m.stack, value) }

// popFrom returns the top of the stack, valid until the next push.
func (m *machine) popFrom(start int) (items []any) {
	if start < 0 || start > len(m.stack) {
		m.fail(errDamaged)
		return []any{nil}
	}
	items = m.stack[start:]
	m.stack = m.stack[:start]
	return items
}

func (m *machine) pop() any { return m.popFrom(len(m.stack) - 1)[0] }

func (m *machine) popToMark() []any {
	start := -1
	if last := len(m.marks) - 1; last >= 0 {
		start = m.marks[last]
		m.marks = m.marks[:last]
	}
	return m.popFrom(start)
}

func (m *machine) top() any {
	value := m.pop()
	m.push(value)
	return value
}

func (m *machine) object(value any) *Object {
	if object, ok := value.(*Object); ok {
		return object
	}
	m.fail(errDamaged)
	return &Object{}
}

func (m *machine) pushClass(module, name []byte) {
	class := Class(module) + "." + Class(name)
	if !slices.Contains(m.allowed, class) {
		m.fail(fmt.Errorf("the pickle calls for %.80q, which is not allowed", class))
	}
	m.push(class)
}

func (m *machine) pushValue(opcode byte) (isKnown bool) {
	switch opcode {
	case 'N': // NONE
		m.push(nil)
	case 0x88, 0x89: // NEWTRUE, NEWFALSE
		m.push(opcode == 0x88)
	case 'K': // BININT1
		m.push(m.unsigned(1))
	case 'M': // BININT2
		m.push(m.unsigned(2))
	case 'J': // BININT
		m.push(m.signed(4))
	case 0x8a: // LONG1
		m.push(m.signed(m.unsigned(1)))
	case 'U', 'C', 0x8c: // SHORT_BINSTRING, SHORT_BINBYTES, SHORT_BINUNICODE
		m.push(m.take(m.unsigned(1)))
	case 'T', 'B', 'X': // BINSTRING, BINBYTES, BINUNICODE
		m.push(m.take(m.unsigned(4)))
	case ')', ']', '}': // EMPTY_TUPLE, EMPTY_LIST, EMPTY_DICT
		m.push(&Object{})
	case 'c': // GLOBAL
		m.pushClass(m.line(), m.line())
	case 0x93: // STACK_GLOBAL
		name, _ := m.pop().([]byte)
		module, _ := m.pop().([]byte)
		m.pushClass(module, name)
	default:
		return false
	}
	return true
}

func (m *machine) build(opcode byte) (isKnown bool) {
	extend := func(items []any) {
		object := m.object(m.top())
		object.Items = append(object.Items, items...)
	}
	switch opcode {
	case 't': // TUPLE
		m.push(&Object{Items: slices.Clone(m.popToMark())})
	case 0x85, 0x86, 0x87: // TUPLE1, TUPLE2, TUPLE3
		m.push(&Object{Items: slices.Clone(m.popFrom(len(m.stack) - int(opcode-0x84)))})
	case 'a': // APPEND
		extend(m.popFrom(len(m.stack) - 1))
	case 's': // SETITEM
		extend(m.popFrom(len(m.stack) - 2))
	case 'e', 'u': // APPENDS, SETITEMS
		extend(m.popToMark())
	case 'R', 0x81: // REDUCE, NEWOBJ
		args := m.object(m.pop()).Items
		class, ok := m.pop().(Class)
		m.push(&Object{Class: class, Args: args})
		return ok
	case 'b': // BUILD
		state := m.pop()
		m.object(m.top()).State = state
	default:
		return false
	}
	return true
}

func (m *machine) keepTrack(opcode byte) (isKnown bool) {
	switch opcode {
	case 0x80: // PROTO
		m.take(1)
	case 0x95: // FRAME
		m.take(8)
	case '(': // MARK
		m.marks = append(m.marks, len(m.stack))
	case 'q': // BINPUT
		m.memo[m.unsigned(1)] = m.top()
	case 'r': // LONG_BINPUT
		m.memo[m.unsigned(4)] = m.top()
	case 0x94: // MEMOIZE
		m.memo[len(m.memo)] = m.top()
	case 'h': // BINGET
		return m.recall(m.unsigned(1))
	case 'j': // LONG_BINGET
		return m.recall(m.unsigned(4))
	default:
		return false
	}
	return true
}

func (m *machine) recall(key int) (isFound bool) {
	value, isFound := m.memo[key]
	m.push(value)
	return isFound
}
