package filetest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/hyptool/hyptool/loaders"
)

const tinyPlanetoid = "../../../testdata/planetoid/ind.tiny"

func tinyFiles(t testing.TB) files {
	content := files{}
	for _, ending := range planetoidEndings {
		data, err := os.ReadFile(tinyPlanetoid + ending)
		if err != nil {
			t.Fatal(err)
		}
		content["ind.tiny"+ending] = string(data)
	}
	return content
}

func TestPlanetoidByPrefixFileOrFolder(t *testing.T) {
	const want = "0[1 0 0 0]=0/train 1[0 0.5 0 0]=1/train 2[0 0 2 0]=1/val 3[0 0 0 3]=0/test 4[0 0 0 0] 5[4 0 0 5]=1/test 0~1|1~2|2~5|3~4"
	for _, path := range []string{tinyPlanetoid, tinyPlanetoid + ".graph", filepath.Dir(tinyPlanetoid)} {
		if data, err := ReadNodeData(t.Context(), path, NodeOptions{}); err != nil || describeNodes(&data.Nodes) != want {
			t.Errorf("%s: %v, %+v", path, err, data)
		}
	}
}

// The answers are from Python's own unpickling. The sums change if any entry is out of place.
func TestPublishedPlanetoidSets(t *testing.T) {
	for name, want := range map[string]string{
		"cora":     "2708 5278 1433 49216 7 140 500 1000 9056525419 52432241815 10506393 49216.0",
		"citeseer": "3327 4552 3703 105165 6 120 500 1000 11984144116 317451632061 14845744 105165.0",
		"pubmed":   "19717 44324 500 988031 3 60 500 1000 4222978665042 1815342253754 231019752 38716.3",
	} {
		data, err := ReadNodeData(t.Context(), referenceData(t, "planetoid/ind."+name), NodeOptions{})
		if err != nil || data.Validate() != nil {
			t.Fatal(name, err)
		}
		offsets, neighbors := data.Graph.Adjacency()
		f, edgeSum, featureSum, labelSum, total := data.Features, 0, 0, 0, 0.0
		for node, label := range data.Labels {
			for _, neighbor := range neighbors[offsets[node]:offsets[node+1]] {
				edgeSum += node * int(neighbor)
			}
			for at := f.Offsets[node]; at < f.Offsets[node+1]; at++ {
				featureSum, total = featureSum+node*int(f.Indices[at]), total+float64(f.Values[at])
			}
			labelSum += node * int(label)
		}
		if got := fmt.Sprintln(data.Graph.NodeCount(), data.Graph.EdgeCount(), f.Columns, len(f.Values), len(data.Classes), len(data.Split.Train),
			len(data.Split.Validation), len(data.Split.Test), edgeSum/2, featureSum, labelSum, fmt.Sprintf("%.1f", total)); got != want+"\n" {
			t.Errorf("%s gives %s", name, got)
		}
	}
}

func TestBadPlanetoidFiles(t *testing.T) {
	lowerMemory(t)
	whole := tinyFiles(t)
	sharedList := "\x80\x02}(K\x00]q\x00(" + strings.Repeat("K\x01", 1000) + "e" + strings.Repeat("K\x00h\x00", 1000) + "u."
	for _, test := range []struct{ ending, text, fault string }{
		{"graph", "\x80\x02cos\nsystem\nU\x04true\x85R.", `ind.tiny.graph: the pickle calls for "os.system", which is not allowed`},
		{"graph", "\x80\x02T\xff\xff\xff\x7f", "cut short"},
		{"graph", "\x80\x02\xff", "damaged"},
		{"graph", "\x80\x02]q\x00h\x00a.", "not the dictionary"},
		{"graph", sharedList, "not the dictionary"},
		{"graph", "\x80\x02}K\x00]J\xff\xff\xff\x7fas.", "a node 2147483647, far past"},
		{"graph", "\x80\x02" + strings.Repeat("]", 400_000), "of memory"},
		{"allx", "version https://git-lfs", "Git LFS"},
		{"allx", whole["ind.tiny.ally"], "not the sparse matrix"},
		{"ally", whole["ind.tiny.allx"], "not the array"},
		{"ally", whole["ind.tiny.y"], "have 3 and 2 rows"},
		{"y", whole["ind.tiny.ty"], "different data sets"},
		{"test.index", "5\n5\n", "a node twice"},
		{"test.index", "5\nx\n", `line 2: "x" is no node number`},
	} {
		content := maps.Clone(whole)
		content["ind.tiny."+test.ending] = test.text
		if got := readFolder(t, content, NodeOptions{}); !strings.Contains(got.fault, test.fault) {
			t.Errorf("got %q, want %q", got, test.fault)
		}
	}
}

func FuzzPlanetoid(f *testing.F) {
	lowerMemory(f)
	whole := tinyFiles(f)
	for i, ending := range planetoidEndings {
		f.Add(whole["ind.tiny"+ending], uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		content := maps.Clone(whole)
		content["ind.tiny"+planetoidEndings[int(choice)%len(planetoidEndings)]] = text
		readFolder(t, content, NodeOptions{})
	})
}

var planetoidEndings = []string{".allx", ".ally", ".tx", ".ty", ".x", ".y", ".graph", ".test.index"}
