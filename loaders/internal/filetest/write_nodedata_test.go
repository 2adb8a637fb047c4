package filetest

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	. "github.com/hyptool/hyptool/loaders"
)

func smallNodeData() *dataset.Nodes {
	var builder csr.Builder
	_ = builder.AddEdge("a", "b")
	_, _ = builder.AddNode("c")
	return &dataset.Nodes{
		Graph:    builder.Graph(),
		Features: &dataset.Features{Columns: 2, Values: []float32{0.1, -3e-20}, Offsets: []int32{0, 1, 1, 2}, Indices: []int32{1, 0}},
		Labels:   []int32{1, -1, 0},
		Classes:  []string{"x", "y, z"},
		Split:    dataset.Split{Train: []int32{2}, Test: []int32{0}},
	}
}

func wantFolder(t *testing.T, folder string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		got[entry.Name()] = string(content)
	}
	delete(got, ".hyptool.sha256")
	if !maps.Equal(got, want) {
		t.Fatalf("the folder holds %q, want %q", got, want)
	}
}

func TestWriteNodeDataIsWholeOrNotAtAll(t *testing.T) {
	folder, nodes := filepath.Join(t.TempDir(), "set"), smallNodeData()
	ended, end := context.WithCancel(t.Context())
	end()
	full := map[string]string{"edges.csv": "0,1\n", "features.csv": "0,0.1\n0,0\n-3e-20,0\n", "labels.csv": "\"y, z\"\n\"\"\nx\n", "split.csv": "test\nnone\ntrain\n"}
	bare := map[string]string{"edges.csv": "0,1\n2,2\n"}

	if err := WriteNodeData(ended, folder, nodes); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	wantFolder(t, filepath.Dir(folder), nil)
	if err := WriteNodeData(t.Context(), folder, nodes); err != nil {
		t.Fatal(err)
	}
	if err := WriteNodeData(ended, folder, &dataset.Nodes{Graph: nodes.Graph}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	wantFolder(t, folder, full)
	if err := WriteNodeData(t.Context(), folder, &dataset.Nodes{Graph: nodes.Graph}); err != nil {
		t.Fatal(err)
	}
	wantFolder(t, folder, bare)

	bare["notes.txt"] = "mine"
	if err := os.WriteFile(filepath.Join(folder, "notes.txt"), []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := WriteNodeData(t.Context(), folder, nodes); err == nil || !strings.Contains(err.Error(), "notes.txt") {
		t.Fatal(err)
	}
	wantFolder(t, folder, bare)
}

func TestClassesStayTextInASpreadsheet(t *testing.T) {
	for _, c := range []struct{ first, second, file string }{
		{"'=1+1", "=1+1", "'=1+1\n''=1+1\n"},
		{"@SUM(1,2)", "x", "x\n\"'@SUM(1,2)\"\n"},
		{"+", "-", "-\n+\n"},
		{"-0.5", "2", "2\n-0.5\n"},
	} {
		folder := t.TempDir()
		var builder csr.Builder
		_ = builder.AddEdge("a", "b")
		nodes := &dataset.Nodes{Graph: builder.Graph(), Labels: []int32{1, 0}, Classes: []string{c.first, c.second}}
		if err := WriteNodeData(t.Context(), folder, nodes); err != nil {
			t.Fatal(err)
		}
		wantFolder(t, folder, map[string]string{"edges.csv": "0,1\n", "labels.csv": c.file})
		read, err := ReadNodeData(t.Context(), folder, NodeOptions{})
		if err != nil || !slices.Equal(read.Classes, nodes.Classes) || !slices.Equal(read.Labels, nodes.Labels) {
			t.Errorf("%q was read as %+v, %v", c.file, read, err)
		}
	}
}
