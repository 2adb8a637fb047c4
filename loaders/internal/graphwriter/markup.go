package graphwriter

import (
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hyptool/hyptool/loaders/internal/lists"
)

// fitsXML goes by the production Char of XML 1.0.
func fitsXML(name string) bool {
	isForbidden := func(r rune) bool {
		return r < ' ' && !strings.ContainsRune("\t\n\r", r) || r == 0xfffe || r == 0xffff
	}
	return utf8.ValidString(name) && !strings.ContainsFunc(name, isForbidden)
}

func spellInXML(name string) (spelled, obstacle string) {
	if !fitsXML(name) {
		return "", "XML takes only UTF-8, without control characters"
	}
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(name))
	return escaped.String(), ""
}

func (w *writer) writeGraphML() error {
	err := w.spellNames(spellInXML)
	if err != nil {
		return err
	}
	w.put(xml.Header, `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">`, "\n")
	if w.hasLengths() {
		w.put(`  <key id="weight" for="edge" attr.name="weight" attr.type="double"/>`, "\n")
	}
	// igraph reads an ampersand in an id as "&#38;", but rightly in the data that it names vertices by.
	repeatsNames := slices.ContainsFunc(w.names, func(name string) bool { return strings.Contains(name, "&amp;") })
	if repeatsNames {
		w.put(`  <key id="name" for="node" attr.name="name" attr.type="string"/>`, "\n")
	}
	w.put(`  <graph edgedefault="undirected">`, "\n")
	for _, name := range w.names {
		if repeatsNames {
			w.put(`    <node id="`, name, `"><data key="name">`, name, "</data></node>\n")
		} else {
			w.put(`    <node id="`, name, "\"/>\n")
		}
	}
	err = w.eachEdge(func(from, to int, length string) {
		w.put(`    <edge source="`, w.names[from], `" target="`, w.names[to])
		if length == "" {
			w.put("\"/>\n")
		} else {
			w.put(`"><data key="weight">`, length, "</data></edge>\n")
		}
	})
	w.put("  </graph>\n</graphml>\n")
	return err
}

func spellInDOT(name string) (spelled, obstacle string) {
	// Graphviz's scanner has a buffer of 16,384 bytes, some of which it needs for itself.
	const longestName = 16_000
	// DOT has no escape for a backslash, so an odd one would act on what follows it.
	odd := strings.ReplaceAll(name, `\\`, "_")
	switch {
	case !utf8.ValidString(name):
		return "", notUTF8
	case strings.ContainsAny(name, "\r\x00"):
		return "", "it has a carriage return or NUL"
	case strings.HasSuffix(odd, `\`) || strings.Contains(odd, "\\\n"):
		return "", "a backslash ends it, or one of its lines"
	case strings.Contains(name, `"`):
		return "", "pydot, and networkx with it, misreads a quote in a name"
	case name[0] == '%':
		return "", "Graphviz drops a name that starts with %"
	case len(name) > longestName:
		return "", "it is too long for Graphviz"
	}
	return `"` + name + `"`, ""
}

func (w *writer) writeDOT() error {
	err := w.spellNames(spellInDOT)
	if err != nil {
		return err
	}
	for _, spelled := range w.isolated() {
		if lists.IsAmong(spelled, `"node"`, `"edge"`, `"graph"`) {
			return w.refuse(strings.Trim(spelled, `"`), "networkx takes it for a keyword unless it has an edge")
		}
	}
	w.put("graph {\n")
	for _, name := range w.names {
		w.put("  ", name, ";\n")
	}
	err = w.eachEdge(func(from, to int, length string) {
		w.put("  ", w.names[from], " -- ", w.names[to])
		if length != "" {
			w.put(" [weight=", withoutExponent(length), "]")
		}
		w.put(";\n")
	})
	w.put("}\n")
	return err
}

// withoutExponent is for DOT, in which an exponent needs quotes. pydot would keep those in the weight.
func withoutExponent(number string) string {
	if !strings.Contains(number, "e") {
		return number
	}
	value, _ := strconv.ParseFloat(number, 64)
	return strconv.FormatFloat(value, 'f', -1, 64)
}
