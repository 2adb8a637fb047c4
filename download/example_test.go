package download_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hyptool/hyptool/download"
	"github.com/hyptool/hyptool/loaders"
)

// This downloads Cora, unless it is in the cache, and reads it.
func Example() {
	ctx := context.Background()
	cache, err := download.DefaultCache()
	if err != nil {
		log.Fatal(err)
	}
	cora, err := download.Find("cora")
	if err != nil {
		log.Fatal(err)
	}
	if err := cora.Fetch(ctx, cache, download.Options{}); err != nil {
		log.Fatal(err)
	}
	data, err := loaders.ReadNodeData(ctx, cora.In(cache).Path, loaders.NodeOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Graph.NodeCount())
}

func ExampleFind() {
	set, err := download.Find("CIFAR-10")
	fmt.Println(set.Name, set.Megabytes, set.In("no-such-cache").Downloaded, err)
	// Output: cifar10 170 false <nil>
}
