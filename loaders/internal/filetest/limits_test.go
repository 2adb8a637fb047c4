package filetest

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	. "github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// endless repeats a text, so only a limit can stop a reader.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(data []byte) (int, error) {
	for n := 0; n < len(data); {
		copied := copy(data[n:], e.text[e.at:])
		n, e.at = n+copied, (e.at+copied)%len(e.text)
	}
	return len(data), nil
}

func withoutEnd(start, repeated string) io.Reader {
	return io.MultiReader(strings.NewReader(start), &endless{text: strings.Repeat(repeated, 1+4096/len(repeated))})
}

func TestEndlessInputMeetsALimit(t *testing.T) {
	if testing.Short() {
		t.Skip("reads some hundred megabytes")
	}
	for name, test := range map[string]struct{ start, repeated, fault string }{
		"line":           {"1 2\n", "x", "line 2: the line is longer"},
		"quoted field":   {"a,b\n\"", "x\n", "line 2: a quoted name"},
		"GML text":       {`graph [ a "`, "x\n", "longer than the limit"},
		"GML nesting":    {"graph [", " a [", "nesting"},
		"DOT name":       {"graph { <", "x\n", "longer than the limit"},
		"DOT nesting":    {"graph {", "{", "nesting"},
		"XML tag":        {`<graphml a="`, "x\n", "longer than the limit"},
		"XML nesting":    {"<graphml>", "<a>", "nesting"},
		"XML attributes": {"<graphml ", `a="" `, "longer than the limit"},
		"XML open tags":  {"<graphml>", `<a b="` + strings.Repeat("x", 5000) + `">`, "longer than the limit"},
		"JSON open keys": {`{"a": `, `{"` + strings.Repeat("x", 5000) + `": `, "longer than the limit"},
		"JSON string":    {`{"a": "`, "x", "longer than the limit"},
		"JSON nesting":   {`{"a": `, "[", "nesting"},
		"gzip":           {"", zipped(strings.Repeat("# "+strings.Repeat("x", 1000)+"\n", 1000)), "unpack it first"},
	} {
		if got := readAny(t, "", withoutEnd(test.start, test.repeated), Options{}); !strings.Contains(got.fault, test.fault) {
			t.Errorf("%s: got %.200q", name, got)
		}
	}
}

func TestDeclaredSizesMeetALimit(t *testing.T) {
	group := "{" + pathGraph(3000) + "}"
	for name, test := range map[string]fileTest{
		"Matrix Market":  {text: patternBanner + "900000000 900000000 1\n2 1\n", fault: "line 2: 900000000 nodes are declared for 1 edge"},
		"past any graph": {text: "p sp 999999999999999999 1\na 1 2 1\n", fault: "line 1: 999999999999999999 nodes are declared"},
		"Pajek":          {text: "*Vertices 900000000\n900000000 a\n*Edges\n1 2\n", fault: "line 1: 900000000 nodes"},
		"METIS":          {text: "900000000 1\n2\n1\n", options: Options{Format: "metis"}, fault: "line 1: 900000000 nodes"},
		"KONECT":         {text: "% sym unweighted\n% 1 900000000 900000000\n1 2\n", fault: "line 2: 900000000 nodes"},
		"sparse6":        {text: ":~~~~~~~~\n", fault: "nodes are declared"},
		"DOT groups":     {text: "graph {" + group + "--" + group + "}", fault: "imply more edges"},
		"array":          {text: floats("100000, 100000"), options: points, fault: "past the limit"},
		"fields":         {text: "1,2\n2,3\n" + strings.Repeat(",", stream.MaxFields), fault: "line 3: the line has more fields"},
		"layers":         {text: zipped(zipped(zipped(zipped(zipped("1 2\n"))))), fault: "packed more than"},
	} {
		t.Run(name, func(t *testing.T) { test.check(t, readAny(t, "", strings.NewReader(test.text), test.options)) })
	}
}

// lowerMemory leaves room for what is surely small, and no more.
func lowerMemory(t testing.TB) {
	usual := stream.MemoryLimit
	stream.MemoryLimit = func() int64 { return 0 }
	t.Cleanup(func() { stream.MemoryLimit = usual })
}

func TestStopsBeforeMemoryRunsOut(t *testing.T) {
	lowerMemory(t)
	var longNames strings.Builder
	for i := range 1000 {
		fmt.Fprintln(&longNames, "a", strings.Repeat("x", 10_000)+strconv.Itoa(i))
	}
	for name, test := range map[string]struct {
		io.Reader
		Options
	}{
		"edges":      {withoutEnd("", "1 2\n"), Options{}},
		"names":      {strings.NewReader(longNames.String()), Options{}},
		"DOT nodes":  {withoutEnd("graph {", "a;"), Options{}},
		"JSON nodes": {withoutEnd(`{"nodes": [`, "1,"), Options{}},
		"points":     {withoutEnd("", "1 2\n"), points},
		"array":      {strings.NewReader(floats("40000, 40000")), points},
		"zip stream": {withoutEnd("PK\x03\x04", "x"), Options{}},
	} {
		if got := readAny(t, "", test.Reader, test.Options); !strings.Contains(got.fault, "of memory") {
			t.Errorf("%s: got %.200q", name, got)
		}
	}
}
