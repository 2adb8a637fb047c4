// Package nodename tells when two spellings are one node's name.
package nodename

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Plain returns a name in Unicode's NFC, with ordinary spaces for no-break ones, and with no
// blanks around it. A name that is all blanks, or is not UTF-8, stays as it is.
func Plain(name string) string {
	plain := name
	if !isASCII(name) {
		if !utf8.ValidString(name) {
			return name
		}
		plain = strings.Map(ordinarySpace, norm.NFC.String(name))
	}
	plain = strings.TrimSpace(plain)
	if plain == "" {
		return name
	}
	return plain
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func ordinarySpace(r rune) rune {
	const noBreak, figureSpace, narrowNoBreak = '\u00a0', '\u2007', '\u202f'
	if r == noBreak || r == figureSpace || r == narrowNoBreak {
		return ' '
	}
	return r
}

func areDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return text != ""
}

// Digits returns the sign and digits of a whole number that may be spelled as a float: 3.0, 3,0
// or 3e+00. It moves digits and rounds nothing, so long ids stay apart, and so do 007 and 7.
func Digits(name string) (digits string, isWhole bool) {
	unsigned := strings.TrimPrefix(name, "-")
	if areDigits(unsigned) {
		return name, true
	}
	if whole, ok := strings.CutSuffix(unsigned, ",0"); ok {
		unsigned = whole + ".0"
	}
	mantissa, exponent, hasExponent := strings.Cut(strings.ToLower(unsigned), "e+")
	whole, fraction, hasPoint := strings.Cut(mantissa, ".")
	if !areDigits(whole) || hasPoint && !areDigits(fraction) {
		return "", false
	}
	fraction = strings.TrimRight(fraction, "0")
	if hasExponent {
		// No id has a hundred digits, and a longer exponent could fill the memory.
		if !areDigits(exponent) || len(exponent) > 2 {
			return "", false
		}
		places, _ := strconv.Atoi(exponent)
		if len(fraction) <= places {
			whole += fraction + strings.Repeat("0", places-len(fraction))
			fraction = ""
		}
	}
	if name[0] == '-' {
		whole = "-" + whole
	}
	return whole, fraction == ""
}

// Key returns what all spellings of a name have in common. Only among whole numbers is 3.0 the
// same as 3: beside 3.1 or a word, it may be a version.
func Key(name string, amongWholeNumbers bool) string {
	plain := Plain(name)
	if !amongWholeNumbers {
		return plain
	}
	if digits, isWhole := Digits(plain); isWhole {
		return digits
	}
	return plain
}

// AreWholeNumbers reports whether the names of so many nodes all are.
func AreWholeNumbers(nodes int, name func(id int64) string) bool {
	for id := range int64(nodes) {
		if _, isWhole := Digits(Plain(name(id))); !isWhole {
			return false
		}
	}
	return true
}

// Index finds nodes by any spelling of their names. It is safe for several goroutines.
type Index struct {
	// ids has each name as it stands, and each key that is no name: −1 if several nodes share it.
	ids             map[string]int32
	areWholeNumbers bool
}

// NewIndex takes so many nodes, whose names differ.
func NewIndex(nodes int, name func(id int64) string) *Index {
	x := &Index{ids: make(map[string]int32, nodes), areWholeNumbers: AreWholeNumbers(nodes, name)}
	unusual := map[string]int32{}
	for id := range int32(nodes) {
		spelled := name(int64(id))
		x.ids[spelled] = id
		key := Key(spelled, x.areWholeNumbers)
		if _, isShared := unusual[key]; isShared && key != spelled {
			unusual[key] = -1
		} else if key != spelled {
			unusual[key] = id
		}
	}
	for key, id := range unusual {
		if _, isName := x.ids[key]; !isName {
			x.ids[key] = id
		}
	}
	return x
}

// Find returns the node that is spelled so, or else the one that has the same Key.
func (x *Index) Find(name string) (id int32, found bool) {
	id, found = x.ids[name]
	if !found {
		id, found = x.ids[Key(name, x.areWholeNumbers)]
	}
	return id, found && id >= 0
}

// Merges maps each node that has an earlier one's key to the first of those. It is nil if all keys
// differ, and takes little memory if most names are their own keys.
func Merges(nodes int, name, key func(id int64) string) map[int32]int32 {
	firsts := map[string]int32{}
	for id := range int64(nodes) {
		if usual := key(id); usual != name(id) {
			firsts[usual] = -1
		}
	}
	var merges map[int32]int32
	for id := int32(0); int(id) < nodes && len(firsts) > 0; id++ {
		usual := key(int64(id))
		switch first, isUnusual := firsts[usual]; {
		case !isUnusual:
		case first < 0:
			firsts[usual] = id
		case merges == nil:
			merges = map[int32]int32{id: first}
		default:
			merges[id] = first
		}
	}
	return merges
}
