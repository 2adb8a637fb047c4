package graphfile

import (
	"io"
)

// pythonJSON passes on JSON and counts its lines. Python writes NaN and Infinity, which
// JSON lacks, so those are overwritten with values of the same length.
type pythonJSON struct {
	r                   io.Reader
	inString, isEscaped bool
	replacement         string
	offset              int64
	// lineEnds has the offsets of those that lineAt has not passed yet.
	lineEnds []int64
	passed   int
}

func (p *pythonJSON) Read(data []byte) (int, error) {
	n, err := p.r.Read(data)
	for i, c := range data[:n] {
		switch {
		case p.isEscaped:
			p.isEscaped = false
		case p.inString:
			p.inString = c != '"'
			p.isEscaped = c == '\\'
		case p.replacement != "":
		case c == '"':
			p.inString = true
		case c == 'N':
			p.replacement = `"?"`
		case c == 'I':
			p.replacement = "1e999999"
		case c == '\n':
			p.lineEnds = append(p.lineEnds, p.offset+int64(i))
		}
		if p.replacement != "" {
			data[i] = p.replacement[0]
			p.replacement = p.replacement[1:]
		}
	}
	p.offset += int64(n)
	return n, err
}

// lineAt returns the line at an offset, or at the highest that it has been given.
func (p *pythonJSON) lineAt(offset int64) int {
	for len(p.lineEnds) > 0 && p.lineEnds[0] < offset {
		p.lineEnds = p.lineEnds[1:]
		p.passed++
	}
	return p.passed + 1
}
