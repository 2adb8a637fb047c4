package loaders_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/hyptool/hyptool/loaders"
)

func ExampleReadGraph() {
	const table = "year,buyer,seller\n2020,Ann,Bo\n2021,Bo,Cy\n2022,Bo,Ann\n"
	loaded, err := loaders.ReadGraph(context.Background(), strings.NewReader(table), loaders.Options{Columns: []string{"buyer", "seller"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Format, loaded.Graph.NodeCount(), loaded.Graph.EdgeCount())
	fmt.Println(strings.Join(loaded.Notices, "\n"))
	// Output:
	// csv 3 2
	// took line 1 as headings (Options.Header=no reads it as an edge)
	// read columns 2 and 3 of 3; every edge has length 1
	// merged 1 repeated or reversed edge
}

func ExampleReadGraphFile() {
	loaded, err := loaders.ReadGraphFile(context.Background(), "../testdata/karate.edgelist", loaders.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Graph.NodeCount(), "nodes,", loaded.Graph.EdgeCount(), "edges")
	// Output: 34 nodes, 78 edges
}

func ExampleInputError() {
	_, err := loaders.ReadGraph(context.Background(), strings.NewReader("a b\nb c\nc\n"), loaders.Options{})
	if bad, ok := errors.AsType[*loaders.InputError](err); ok {
		fmt.Println("mend line", bad.Line)
	}
	// Output: mend line 3
}

func ExampleOptions_Validate() {
	fmt.Println(loaders.Options{Header: "maybe"}.Validate())
	// Output: header is "maybe": use yes or no
}

func ExampleReadMatrix() {
	const table = "city,x,y\nAnn Arbor,1.5,2\nBonn,3,4\n"
	points, err := loaders.ReadMatrix(context.Background(), strings.NewReader(table), loaders.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(points.Names[1], points.Values.RawRowView(1))
	// Output: Bonn [3 4]
}

func ExampleWriteGraph() {
	loaded, err := loaders.ReadGraph(context.Background(), strings.NewReader("graph { a -- {b c} }"), loaders.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := loaders.WriteGraph(context.Background(), os.Stdout, loaded.Graph, "csv"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// source,target
	// a,b
	// a,c
}

func ExampleReadHierarchy() {
	ctx := context.Background()
	h, err := loaders.ReadHierarchy(ctx, strings.NewReader("parent,child\nanimal,cat\nanimal,dog\n"), loaders.Options{}, false)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(h.Graph.Name(int64(h.Rows[0][0])), "is an", h.Graph.Name(int64(h.Rows[0][1])))
	fmt.Println(loaders.ReadPairsFrom(ctx, strings.NewReader("dog cat\ncat cat\n"), h.Graph))
	// Output:
	// cat is an animal
	// [[2 0] [0 0]] <nil>
}
