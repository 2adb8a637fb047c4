// Package vbw is Yu and De Sa's variable bit-width code for the words that name L-tiles.
//
// Both generators have order 6, so a word is a product of powers from 1 to 5 of a and b in turn. Its code is
// a bit that is 1 if b comes first, and then a code for each exponent. We end a word with the one code left.
package vbw

import (
	"errors"
	"strconv"
	"strings"
)

// codes are by exponent.
var codes = []string{"000", "10", "001", "010", "011", "11"}

// powers spells each power of a and of b. A capital is the inverse.
var powers = [2][6]string{{"", "a", "aa", "aaa", "AA", "A"}, {"", "b", "bb", "bbb", "BB", "B"}}

// Writer packs words, the first bit of a byte highest. The zero value is ready to use.
type Writer struct {
	packed []byte
	bits   int
}

// Put takes a word in which no run of one generator cancels, as manifold.LTile.Word gives them.
func (w *Writer) Put(word string) {
	generator := 0
	if strings.IndexAny(word, "bB") == 0 {
		generator = 1
	}
	w.put(strconv.Itoa(generator))
	for ; word != ""; generator ^= 1 {
		forward, backward := powers[generator][1], powers[generator][5]
		rest := strings.TrimLeft(word, forward+backward)
		run := word[:len(word)-len(rest)]
		exponent := (strings.Count(run, forward) + 5*strings.Count(run, backward)) % 6
		w.put(codes[exponent])
		word = rest
	}
	w.put(codes[0])
}

func (w *Writer) put(code string) {
	for i := range len(code) {
		if w.bits%8 == 0 {
			w.packed = append(w.packed, 0)
		}
		w.packed[w.bits/8] |= (code[i] - '0') << (7 - w.bits%8)
		w.bits++
	}
}

// Bytes returns the words so far, filled up with zeros.
func (w *Writer) Bytes() []byte { return w.packed }

// Read returns the first so many words, perhaps spelled otherwise than they were put.
func Read(packed []byte, count int) ([]string, error) {
	at := 0
	// Past the end it gives zeros, which end a word.
	next := func() (bit int) {
		if at < 8*len(packed) {
			bit = int(packed[at/8] >> (7 - at%8) & 1)
		}
		at++
		return bit
	}
	// exponent is the inverse of codes.
	exponent := func() int {
		if next() == 1 {
			return 1 + 4*next()
		}
		return [4]int{0, 2, 3, 4}[next()<<1|next()]
	}
	words := make([]string, count)
	for i := range words {
		var word strings.Builder
		generator := next()
		for power := exponent(); power > 0; power = exponent() {
			word.WriteString(powers[generator][power])
			generator ^= 1
		}
		words[i] = word.String()
	}
	if at > 8*len(packed) {
		return nil, errors.New("the words of its tiles are cut short")
	}
	return words, nil
}
