package filetest

import (
	"strings"
	"testing"

	. "github.com/hyptool/hyptool/loaders"
)

// These formats nest, and lines mean nothing in them.

var gmlFiles = map[string]fileTest{
	"Newman":       {text: "Creator \"x [y]\"\ngraph\n[\n node\n [\n id 1\n ]\n node [ id 2 ] node [ id 3 ] node [ id 4 ]\n edge [ source 1 target 2 ] edge [ target 3 source 2 ]\n]\n", format: "gml", want: numbered + "|4"},
	"labels":       {text: `graph [ edge [ source 7 target 5 ] node [ id 5 label "R&D &#233;" graphics [ id 9 ] ] node [ id 7 label "&quot;" ] ]`, want: `"~R&D é`},
	"words as ids": {text: "# note\nGRAPH [ Directed 1 Node [ ID a ] Node [ ID b ] Edge [ Source a Target b ] Edge [ source b target c ] ]", want: letters, notice: "added 1 node"},
	"shared label": {text: `graph [ node [ id 1 label "x" ] node [ id 2 label "x" ] edge [ source 1 target 2 ] ]`, want: "1~2", notice: "share a label"},
	"value":        {text: "graph [ edge [ source a target b value 1.5 ] edge [ source b target c value 2 ] ]", options: weighted, want: withLengths},
	"shared id":    {text: "graph [ node [ id 1 label \"x\" ]\nnode [ id 1 label \"y\" ] ]", fault: "line 2: the nodes"},
	"two graphs":   {text: "graph [ edge [ source 8 target 9 ] ]\ngraph [ edge [ source 1 target 2 ] ]", fault: "line 2: the file holds several", remedy: &Options{Select: "2"}, want: "1~2"},
	"no target":    {text: "graph [\nedge [ source 1 ] ]", fault: "line 2: the edge lacks"},
	"cut":          {text: "graph [\nedge [ source 1 target 2 ]", fault: "line 2: the file is cut short"},
}

var dotFiles = map[string]fileTest{
	"chain":            {text: "/* a\nb */ strict GRAPH \"g\" { // note\n# 1\nrankdir=LR; node [shape=box]; a:n -- b:p:s -- \"c\" [color=red][x=1.5]; d }", format: "dot", want: letters + "|d", notice: "attributes"},
	"braces":           {text: "digraph { b -> {a; c} }", want: letters, notice: "directions"},
	"lists":            {text: "graph { a, c -- b }", want: letters},
	"subgraphs":        {text: "graph { subgraph s { a } subgraph t { b } subgraph s { c } -- b }", want: letters},
	"quoting":          {text: "graph { \"x \\\"y\\\"\" -- \"a\" + \"b\" -- <<i>c</i>> -- \"no\\\nde\" -- -1.5 }", want: `-1.5~node|<i>c</i>~ab|<i>c</i>~node|ab~x "y"`},
	"Latin-1":          {text: "graph { \xe8 -- \xe9 }", want: "\xe8~\xe9"},
	"labels":           {text: `graph { a [label="Ann"] a -- b }`, want: "a~b", notice: "not by their labels"},
	"defaults":         {text: "graph { edge [weight=2]; { edge [weight=9] } a -- b [weight=1.5]; b -- c }", options: weighted, want: withLengths},
	"two graphs":       {text: "graph { x -- y }\ngraph { a -- b }", fault: "line 2: the file holds several", remedy: &Options{Select: "2"}, want: "a~b"},
	"unquoted name":    {text: "graph {\na-b -- c$ }", fault: "line 2:"},
	"hyphen in a name": {text: "graph {\nJean-Paul -- c }", fault: "line 2:"},
	"empty name":       {text: `graph { "" -- a }`, fault: "name is empty"},
	"cut":              {text: "graph {\na -- b", fault: "line 2: the file is cut short"},
}

func graphML(body string) string {
	return `<graphml xmlns="http://example.org/any">` + body + "</graphml>"
}

func gexf(body string) string { return `<gexf xmlns="http://gexf.net/1.3"><meta/>` + body + "</gexf>" }

var xmlFiles = map[string]fileTest{
	"GraphML":        {text: `<?xml version="1.0" encoding="UTF-8"?><!-- note -->` + graphML(`<graph><y:odd><node id="x"/></y:odd><edge source="a" target="b"/><node id="a"/><node id="b"/><node id="&lt;"/></graph>`), format: "graphml", want: "<|a~b"},
	"GraphML labels": {text: graphML(`<key id="d0" attr.name="Label"/><graph><node id="n0"><data key="d0">a</data></node><node id="n1"><data key="d0">b</data></node><edge source="n0" target="n1"/></graph>`), want: "a~b"},
	"GraphML weights": {text: graphML(`<key id="d1" for="edge" attr.name="weight"><default>2</default></key><key id="weight" for="edge" attr.name="year"/><graph>` +
		`<edge source="a" target="b"><data key="weight">9</data><data key="d1"> 1.5 </data></edge><edge source="b" target="c"/></graph>`), options: weighted, want: withLengths},
	"nested GraphML":    {text: graphML(`<graph edgedefault="directed"><node id="a"><graph><node id="b"/><node id="c"/><edge source="b" target="c"/></graph></node><edge source="a" target="b"/></graph>`), want: letters, notice: "directions"},
	"declared encoding": {text: `<?xml version="1.0" encoding="ISO-8859-2"?>` + graphML("<graph><edge source=\"\xa3\" target=\"b\"/></graph>"), want: "b~Ł"},
	"declared UTF-16":   {text: `<?xml version="1.0" encoding="UTF-16"?>` + graphML(`<graph><edge source="é" target="b"/></graph>`), want: "b~é"},
	"GEXF": {text: gexf(`<graph><nodes><node id="0" label="a"><viz:size value="3"/></node><node id="1" label="b"/><node id="2" label="c"/></nodes>` +
		`<edges><edge source="0" target="1" weight="1.5"/><edge source="1" target="2"/></edges></graph>`), options: weighted, format: "gexf", want: "a~b=1.5|b~c=1", notice: "the format's default"},
	"GEXF attribute": {text: gexf(`<graph><attributes class="edge"><attribute id="0" title="km"/></attributes><edges>` +
		`<edge source="a" target="b" weight="9"><attvalues><attvalue for="0" value="1.5"/></attvalues></edge></edges></graph>`), options: Options{WeightColumn: "km"}, want: "a~b=1.5"},
	"label for a name":   {text: gexf(`<graph><nodes><node id="P53" label="a"/><node id="b"/></nodes><edges><edge source="P53" target="b"/></edges></graph>`), want: "a~b", notice: "not by their ids"},
	"URIs in brackets":   {text: "<http://a> <http://b>\n", format: "edgelist", want: "<http://a>~<http://b>"},
	"two graphs":         {text: graphML(`<graph><edge source="x" target="y"/></graph>` + "\n" + `<graph><edge source="a" target="b"/></graph>`), fault: "line 2: the file holds several", remedy: &Options{Select: "2"}, want: "a~b"},
	"hyperedge":          {text: graphML("<graph><hyperedge/></graph>"), fault: "a hyperedge"},
	"no target":          {text: graphML("<graph>\n<edge source=\"a\"/></graph>"), fault: "line 2: the edge lacks"},
	"undeclared Latin-1": {text: graphML("<graph><edge source=\"\xe8\" target=\"\xe9\"/></graph>"), fault: "UTF-8"},
	"unknown encoding":   {text: `<?xml version="1.0" encoding="x"?>` + graphML(""), fault: `"x" is unknown`},
	"other XML":          {text: `<?xml version="1.0"?><svg/>`, fault: "neither GraphML nor GEXF"},
	"cut":                {text: "<graphml><graph>\n<edge source=\"a\" target=\"b\"/>", fault: "line 2: the file is cut short"},
}

var nodeLinkFiles = map[string]fileTest{
	"links":           {text: `{"graph": {"links": 1}, "nodes": [{"id": "a"}, {"id": "b"}, {"id": "d"}], "links": [{"source": "a", "target": "b"}]}`, format: "node-link", want: "a~b|d"},
	"edges first":     {text: `{"edges": [{"target": 2, "source": 1}], "directed": true, "nodes": [{"id": 2, "x": NaN, "y": -Infinity}, {"id": 1}]}`, want: "1~2", notice: "directions"},
	"positions":       {text: `{"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}], "links": [{"source": 0, "target": 1, "value": 1.5}, {"source": 1, "target": 2, "value": 2}]}`, options: weighted, want: withLengths},
	"tuples":          {text: `{"nodes": [{"id": [0, 0]}, {"id": [0, 1]}], "links": [{"source": [0,0], "target": [0, 1]}]}`, want: "[0,0]~[0,1]"},
	"escapes":         {text: `{"links": [{"source": "\u00e9", "target": "NaN \""}]}`, want: `NaN "~é`},
	"long numbers":    {text: `{"links": [{"source": 9007199254740992, "target": 9007199254740993}]}`, want: "9007199254740992~9007199254740993"},
	"labels":          {text: `{"nodes": [{"id": 1, "name": "a"}, {"id": 2}], "links": [{"source": 1, "target": 2}]}`, want: "1~2", notice: "not by their labels"},
	"number and text": {text: `{"nodes": [{"id": 1}, {"id": "1"}, {"id": 2}], "links": [{"source": 1, "target": 2}]}`, fault: "two different nodes"},
	"Latin-1":         {text: "{\"links\": [{\"source\": \"\xe8\", \"target\": \"\xe9\"}]}", fault: "UTF-8"},
	"unknown node":    {text: "{\"nodes\": [{\"id\": \"a\"}],\n\"links\": [{\"source\": \"a\", \"target\": \"b\"}]}", fault: `line 2: a link names "b"`},
	"two graphs":      {text: `{"links": [{"source": 8, "target": 9}]}` + "\n" + `{"links": [{"source": 1, "target": 2}]}`, fault: "several graphs", remedy: &Options{Select: "2"}, want: "1~2"},
	"other JSON":      {text: `{"a": ["b"]}`, fault: "node_link_data"},
	"cut":             {text: "{\"links\": [\n{\"source\": 1, \"target\": 2}", fault: "line 2: the file is cut short"},
}

func TestGML(t *testing.T)      { checkFiles(t, gmlFiles) }
func TestDOT(t *testing.T)      { checkFiles(t, dotFiles) }
func TestXML(t *testing.T)      { checkFiles(t, xmlFiles) }
func TestNodeLink(t *testing.T) { checkFiles(t, nodeLinkFiles) }

func TestNoCutOfMarkupPassesForWhole(t *testing.T) {
	for name, whole := range map[string]string{
		"a.gml": gmlFiles["labels"].text, "a.dot": dotFiles["quoting"].text, "a.graphml": xmlFiles["GraphML labels"].text,
		"a.gexf": xmlFiles["GEXF"].text, "a.json": nodeLinkFiles["links"].text,
	} {
		for end := range len(whole) {
			if got := readAny(t, "", strings.NewReader(whole[:end]), Options{}); got.fault == "" {
				t.Errorf("%s: %q gave %q", name, whole[:end], got)
			}
		}
	}
}
