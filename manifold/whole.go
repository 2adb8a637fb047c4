package manifold

import (
	"math"
	"math/big"
	"math/bits"
)

// smallBits bounds the integers that are kept in an int64, with room for a few sums. Tests
// lower it, to reach the big integers near the origin.
var smallBits = 58

// whole is an integer of any size, which allocates only past smallBits. It is immutable.
type whole struct {
	small int64
	large *big.Int
}

func bitLength(x int64) int { return bits.Len64(uint64(max(x, -x))) }

func wholeOf(x int64) whole {
	if bitLength(x) > smallBits {
		return whole{large: big.NewInt(x)}
	}
	return whole{small: x}
}

// wholeOfBig keeps x, which must not be changed.
func wholeOfBig(x *big.Int) whole {
	if x.BitLen() > smallBits {
		return whole{large: x}
	}
	return whole{small: x.Int64()}
}

// wholeOfFloat takes a finite number without a fraction.
func wholeOfFloat(x float64) whole {
	if math.Abs(x) < 0x1p62 {
		return wholeOf(int64(x))
	}
	large, _ := big.NewFloat(x).Int(nil)
	return whole{large: large}
}

// big returns a value that must not be changed.
func (w whole) big() *big.Int {
	if w.large != nil {
		return w.large
	}
	return big.NewInt(w.small)
}

func (w whole) bitLength() int {
	if w.large != nil {
		return w.large.BitLen()
	}
	return bitLength(w.small)
}

func (w whole) plus(other whole) whole {
	if w.large == nil && other.large == nil {
		return wholeOf(w.small + other.small)
	}
	return wholeOfBig(new(big.Int).Add(w.big(), other.big()))
}

func (w whole) minus(other whole) whole {
	if w.large == nil && other.large == nil {
		return wholeOf(w.small - other.small)
	}
	return wholeOfBig(new(big.Int).Sub(w.big(), other.big()))
}

// shifted returns ⌊w·2^places⌋.
func (w whole) shifted(places int) whole {
	switch {
	case w.large == nil && (places <= 0 || w.small == 0):
		return whole{small: w.small >> max(-places, 0)}
	case w.large == nil && bitLength(w.small)+places <= smallBits:
		return whole{small: w.small << places}
	case places < 0:
		return wholeOfBig(new(big.Int).Rsh(w.large, uint(-places)))
	}
	return wholeOfBig(new(big.Int).Lsh(w.big(), uint(places)))
}

// float returns w·2^exponent.
func (w whole) float(exponent int) float64 {
	if w.large == nil {
		return timesPowerOfTwo(float64(w.small), exponent)
	}
	return bigFloat(w.large, exponent)
}

// bigFloat returns x·2^exponent, from the leading 128 bits of x.
func bigFloat(x *big.Int, exponent int) float64 {
	words := x.Bits()
	dropped := max(len(words)-128/bits.UintSize, 0)
	var leading float64
	for i := len(words) - 1; i >= dropped; i-- {
		leading = leading*(1<<bits.UintSize) + float64(words[i])
	}
	return timesPowerOfTwo(float64(x.Sign())*leading, exponent+dropped*bits.UintSize)
}
