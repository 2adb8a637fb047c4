// Package ledger lets a deterministic search survive a kill and spread over machines.
//
// A ledger is a memo table: the key is a hash of all that determines a piece of work,
// and the value is its result. To resume is to run the search again and find its
// results there. To share a search is to run it several times at once, each run
// taking other pieces first. Either way it ends as a plain run does, witness included.
//
// With a nil ledger, nothing is hashed or stored.
//
// A subject lists what determines a result: strings, ints, bools, and numbers of fixed
// size or arrays and slices of them. A result is whatever encoding/gob keeps whole, so
// its fields are exported, and an empty slice may come back nil.
package ledger

import (
	"slices"
	"sync"
)

// Method is part of every key. Raise it in a release where a subject may give another
// result than before: stored entries then lapse, and stored bounds stay.
const Method = 1

// Entry is one remembered result.
type Entry struct {
	Key   Key
	Value []byte
}

// Ledger is a table of results, as one task of a search sees it. It is safe for
// concurrent use.
type Ledger struct {
	*table
	task, tasks int
}

type table struct {
	mutex  sync.Mutex
	values map[Key][]byte
	// own lists the entries that this process answers for. It only grows.
	own []Entry
}

// New returns an empty ledger, for a search that is not shared.
func New() *Ledger { return &Ledger{&table{values: map[Key][]byte{}}, 0, 1} }

// Shard returns the same table for one of several tasks, counted from 0.
func (l *Ledger) Shard(task, tasks int) *Ledger { return &Ledger{l.table, task, tasks} }

// Own returns the entries that were computed with this table or adopted, in that order.
func (t *table) Own() []Entry {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Clip(t.own)
}

// Adopt adds the entries that are new, as its own.
func (t *table) Adopt(entries []Entry) { t.add(entries, true) }

// Learn adds entries that someone else keeps.
func (t *table) Learn(entries []Entry) { t.add(entries, false) }

func (t *table) add(entries []Entry, isOwn bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, entry := range entries {
		if _, isKnown := t.values[entry.Key]; isKnown {
			continue
		}
		t.values[entry.Key] = entry.Value
		if isOwn {
			t.own = append(t.own, entry)
		}
	}
}

func (t *table) find(key Key) (value []byte, isKnown bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	value, isKnown = t.values[key]
	return value, isKnown
}

func (t *table) has(key Key) bool {
	_, isKnown := t.find(key)
	return isKnown
}

func (t *table) forget(key Key) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	delete(t.values, key)
}
