package filetest

import (
	"slices"
	"strings"
	"testing"

	. "github.com/hyptool/hyptool/loaders"
)

func TestHierarchiesKeepTheirDirections(t *testing.T) {
	for _, c := range []struct {
		text        string
		parentFirst bool
	}{
		{"2 1\n3 1\n4 2\n", false},
		{"1 2\n1 3\n2 4\n", true},
		{"id1,id2\n2,1\n3,1\n4,2\n1,1\n4,2\n", false},
		{"2,1\n1,\n3,1\n4,2\n", false},
		{"parent,child\n1,2\n1,3\n2,4\n", false},
		{"parent,child\n1,2\n1,3\n2,4\n", true},
		{"Child;Parent\r\n2;1\r\n3;1\r\n4;2\r\n", true},
		{"hypernym\thyponym\n1\t2\n1\t3\n2\t4\n", false},
		{"id,name,parent_id\n1,all,\n2,b,1.0\n3,c,1.0\n4,d,2.0\n", false},
		{"id,name,parent\n11,1,\n12,2,1\n13,3,1\n14,4,2\n", false},
		{"id,name,parent\n1,a,\n2,b,1\n3,c,1\n4,d,2\n", false},
		{"id,name,parent_name\nd,4,2\nc,3,1\nb,2,1\n", false},
		{"id,parent\n1,NULL\n2,1\n3,1\n4,2\n", false},
		{"digraph { 1 -> 2 -> 4; 1 -> 3 }", true},
		{`<graphml><graph edgedefault="directed"><edge source="2" target="1"/><edge source="3" target="1"/><edge source="4" target="2"/></graph></graphml>`, false},
	} {
		h, err := ReadHierarchy(t.Context(), strings.NewReader(c.text), Options{}, c.parentFirst)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
			continue
		}
		var rows []string
		for _, row := range h.Rows {
			rows = append(rows, h.Graph.Name(int64(row[0]))+"→"+h.Graph.Name(int64(row[1])))
		}
		slices.Sort(rows)
		if got := strings.Join(slices.Compact(rows), " "); got != "2→1 3→1 4→2" || h.Graph.NodeCount() != 4 || strings.Contains(strings.Join(h.Notices, ""), "directions") {
			t.Errorf("%q gives %s on %d nodes, with the notices %q", c.text, got, h.Graph.NodeCount(), h.Notices)
		}
	}
}

func TestANodeMayBeCalledNA(t *testing.T) {
	h, err := ReadHierarchy(t.Context(), strings.NewReader("child,parent\nworld,NULL\nNA,world\nUS,NA\n"), Options{}, true)
	if err != nil || len(h.Rows) != 2 || h.Graph.NodeCount() != 3 {
		t.Fatal(h, err)
	}
	if notices := strings.Join(h.Notices, ""); !strings.Contains(notices, `"NULL" to mean`) || !strings.Contains(notices, "ignored parentFirst") {
		t.Error(notices)
	}
	if _, err = ReadHierarchy(t.Context(), strings.NewReader("child,parent\nUS,NA\nNA,world\n"), Options{}, false); err == nil || !strings.Contains(err.Error(), "on line 2") {
		t.Error(err)
	}
}
