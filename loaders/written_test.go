package loaders_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders"
)

func ExampleWriteGraphAs() {
	g, err := csr.Numbered(3, [][2]int32{{0, 1}, {1, 2}})
	if err != nil {
		log.Fatal(err)
	}
	written, err := loaders.WriteGraphAs(context.Background(), os.Stdout, g, loaders.WriteOptions{Name: "path.csv"})
	fmt.Println(written.Format, written.Edges, err)
	// Output:
	// source,target
	// 0,1
	// 1,2
	// csv 2 <nil>
}
