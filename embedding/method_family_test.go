package embedding

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/csr"
)

// familyShare returns the share of the nodes, of up to 150 that it tries, whose nearest is a parent, a child or a
// sibling. It counts only those with a parent.
func familyShare(e *Embedding) float64 {
	parents := e.hierarchy.Parents
	var found, tried float64
	for _, node := range rand.New(rand.NewPCG(1, 1)).Perm(len(parents))[:min(len(parents), 150)] {
		if len(parents[node]) == 0 {
			continue
		}
		nearest := e.Nearest(int64(node), 1)[0].Node
		isShared := func(parent int32) bool { return slices.Contains(parents[nearest], parent) }
		if e.graph.HasEdgeBetween(int64(node), nearest) || slices.ContainsFunc(parents[node], isShared) {
			found++
		}
		tried++
	}
	return found / tried
}

// taxonomy attaches each node to a random one, or to that one's parent, which makes some families large.
func taxonomy(rng *rand.Rand, nodes int32) (rows [][2]int32) {
	for child := int32(1); child < nodes; child++ {
		parent := rng.Int32N(child)
		if parent > 0 && rng.IntN(2) == 0 {
			parent = rows[parent-1][1]
		}
		rows = append(rows, [2]int32{child, parent})
	}
	return rows
}

func TestFamilyLayoutOfMammals(t *testing.T) {
	for dim, leastMAP := range map[int]float64{2: 0.8, 5: 0.95} {
		e := embedMammals(t, "closure", Options{Dim: dim})
		s, share := scoreAll(t, e), familyShare(e)
		if e.method != methodFamily || s.MAP < leastMAP || s.Spearman < 0.75 || share < 0.97 || e.Notices != nil {
			t.Errorf("dimension %d scores %+v, with %v of the nodes by their families and %q", dim, s, share, e.Notices)
		}
	}
}

func TestFamilyLayoutOfAnyShape(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	rowsBy := func(nodes int32, parentOf func(child int32) int32) (rows [][2]int32) {
		for child := int32(1); child < nodes; child++ {
			if parent := parentOf(child); parent >= 0 {
				rows = append(rows, [2]int32{child, parent})
			}
		}
		return rows
	}
	_, combRows := comb(100)
	tangle := taxonomy(rng, 500)
	for _, row := range tangle[50:] {
		// Half of the nodes also get a parent of the one before.
		if rng.IntN(2) == 0 {
			tangle = append(tangle, [2]int32{row[0], tangle[row[0]-2][1]})
		}
	}
	for _, c := range []struct {
		name   string
		nodes  int
		rows   [][2]int32
		isDeep bool
	}{
		{name: "an edge", nodes: 2, rows: [][2]int32{{0, 1}}},
		{name: "an edge among lone nodes", nodes: 9, rows: [][2]int32{{4, 5}}},
		{name: "two parents of two", nodes: 4, rows: [][2]int32{{0, 2}, {0, 3}, {1, 2}, {1, 3}}},
		{name: "a star", nodes: 2100, rows: rowsBy(2100, func(int32) int32 { return 0 })},
		{name: "many stars", nodes: 600, rows: rowsBy(600, func(child int32) int32 { return child - child%6 })},
		{name: "a chain", nodes: 300, rows: rowsBy(300, func(child int32) int32 { return child - 1 }), isDeep: true},
		{name: "a comb", nodes: 301, rows: combRows, isDeep: true},
		{name: "a taxonomy", nodes: 800, rows: taxonomy(rng, 800)},
		{name: "a tangle", nodes: 500, rows: tangle},
	} {
		for _, dim := range []int{2, 6} {
			e := embedRows(t, c.nodes, c.rows, Options{Dim: dim})
			s := must(e.Score(t.Context(), ScoreOptions{Sample: 100}))(t)
			hasNotice := strings.Contains(strings.Join(e.Notices, ""), "only the nearest 64 ancestors")
			share := familyShare(e)
			if !(s.MAP > 0.5) || share < 0.85 || hasNotice != c.isDeep {
				t.Errorf("%s in dimension %d scores %+v, with a share of %v and %q", c.name, dim, s, share, e.Notices)
			}
		}
	}
}

// The first three are the largest that float32 holds. In the last, the radii have reached their limit.
func TestFamilyLayoutSurvivesExport(t *testing.T) {
	for _, c := range []struct {
		nodes, dim int
		format     string
	}{
		{nodes: 50, dim: 2, format: "word2vec"},
		{nodes: 150, dim: 3, format: "word2vec"},
		{nodes: 600, dim: 4, format: "word2vec"},
		{nodes: 40, dim: 1024, format: "word2vec"},
		{nodes: 12_000, dim: 2, format: "npy"},
	} {
		rows := taxonomy(rand.New(rand.NewPCG(9, 9)), int32(c.nodes))
		e := embedRows(t, c.nodes, rows, Options{Dim: c.dim, Epochs: 3})
		if _, err := e.Export(ExportOptions{Format: c.format}); err != nil {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestFamilyLayoutStoppedBeforeTraining(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	rows := [][2]int32{{1, 0}, {2, 0}}
	e, err := EmbedHierarchy(ctx, must(csr.Numbered(3, rows))(t), rows, Options{})
	if e != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("it gives %v and %v", e, err)
	}
}
