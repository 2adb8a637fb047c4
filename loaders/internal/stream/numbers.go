package stream

import (
	"encoding/binary"
	"math/bits"
)

// NextNumberPairs is a shortcut for the most usual lines of all. For as long as a line is just two small
// numbers with the separator between them, it moves past it. It returns the numbers, as a prefix of room.
// A space as the separator also stands for a tab. It may leave such lines for Next.
func (l *Lines) NextNumberPairs(separator byte, room [][2]int32) [][2]int32 {
	// Two numbers are loaded as words, and a CR may have an LF after it.
	const lookAhead = 8 + 8 + 1
	otherSeparator := separator
	if separator == ' ' {
		otherSeparator = '\t'
	}
	text := l.unread
	count := 0
	for count < len(room) && len(text) >= lookAhead {
		first, middle := leadingNumber(binary.LittleEndian.Uint64(text))
		if middle == 0 || text[middle] != separator && text[middle] != otherSeparator {
			break
		}
		second, digits := leadingNumber(binary.LittleEndian.Uint64(text[middle+1:]))
		end := middle + 1 + digits
		if digits == 0 || text[end] != '\n' && text[end] != '\r' {
			break
		}
		if text[end] == '\r' && text[end+1] == '\n' {
			end++
		}
		room[count] = [2]int32{first, second}
		count++
		text = text[end+1:]
	}
	l.unread = text
	l.Number += count
	return room[:count]
}

// leadingNumber reads the digits with which eight bytes start, without a branch for each (Lemire, "Number
// parsing at a gigabyte per second", 2021). It reports no digits if all eight are, or if a zero pads them.
func leadingNumber(word uint64) (number int32, digits int) {
	const eachByte = 0x0101010101010101
	word ^= '0' * eachByte
	// The sum sets the top bit of a byte above 9.
	digits = bits.TrailingZeros64((word+0x76*eachByte|word)&(0x80*eachByte)) / 8 % 8
	if byte(word) == 0 && digits > 1 {
		return 0, 0
	}
	// Move the digits to the top, and then join them in twos, fours and eights.
	word <<= (64 - 8*digits) & 63
	word = word * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	word = word * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return int32(word * (10000<<32 + 1) >> 32), digits
}
