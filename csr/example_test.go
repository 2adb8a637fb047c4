package csr_test

import (
	"fmt"
	"log"

	"github.com/hyptool/hyptool/csr"
)

func ExampleBuilder() {
	var b csr.Builder
	for _, edge := range [][2]string{{"ant", "bee"}, {"bee", "cat"}, {"bee", "ant"}} {
		if err := b.AddEdge(edge[0], edge[1]); err != nil {
			log.Fatal(err)
		}
	}
	hermit, err := b.AddNode("hermit")
	if err != nil {
		log.Fatal(err)
	}
	g := b.Graph()
	fmt.Println(g.NodeCount(), "nodes,", g.EdgeCount(), "edges; node", hermit, "is", g.Name(hermit))
	// Output: 4 nodes, 2 edges; node 3 is hermit
}

func ExampleGraph_Adjacency() {
	var b csr.Builder
	for _, leaf := range []string{"x", "y"} {
		if err := b.AddEdge("hub", leaf); err != nil {
			log.Fatal(err)
		}
	}
	offsets, neighbors := b.Graph().Adjacency()
	fmt.Println(neighbors[offsets[0]:offsets[1]])
	// Output: [1 2]
}

func ExampleGraph_Lengths() {
	var b csr.Builder
	for i, town := range []string{"Leeds", "Hull"} {
		if err := b.AddEdgeWithLength("York", town, []float64{39, 61.5}[i]); err != nil {
			log.Fatal(err)
		}
	}
	g := b.Graph()
	offsets, _ := g.Adjacency()
	fmt.Println(g.Lengths()[offsets[0]:offsets[1]])
	fmt.Println(g.Weight(2, 0))
	// Output:
	// [39 61.5]
	// 61.5 true
}

func ExampleGraph_Renamed() {
	var b csr.Builder
	if err := b.AddEdge("n0", "n1"); err != nil {
		log.Fatal(err)
	}
	g := b.Graph()
	renamed, err := g.Renamed(func(id int64) string { return []string{"Ann", "Bo"}[id] })
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Name(1), renamed.Name(1), renamed.HasEdgeBetween(0, 1))
	_, err = g.Renamed(func(int64) string { return "Ann" })
	fmt.Println(err)
	// Output:
	// n1 Bo true
	// csr: two nodes are named "Ann"
}

func ExampleNumbered() {
	g, err := csr.Numbered(4, [][2]int32{{0, 1}, {2, 1}, {1, 0}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.NodeCount(), g.EdgeCount(), g.Name(3))
	// Output: 4 2 3
}
