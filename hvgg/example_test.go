package hvgg_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/hvgg"
)

// daysAndNights returns light and dark images in turn. loaders.ReadImages reads real ones.
func daysAndNights(count int) *dataset.Images {
	images := &dataset.Images{Height: 32, Width: 32, Classes: []string{"day", "night"}}
	for i := range count {
		images.Labels = append(images.Labels, int32(i%2))
		images.Pixels = append(images.Pixels, bytes.Repeat([]uint8{uint8(220 - 200*(i%2) + i)}, 32*32*3)...)
	}
	return images
}

func Example() {
	ctx := context.Background()
	result, err := hvgg.Train(ctx, daysAndNights(20), dataset.Split{}, hvgg.Options{WidthDivisor: 32, Epochs: 12, BatchSize: 4})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := result.Model.Save(&file); err != nil {
		log.Fatal(err)
	}

	model, err := hvgg.Load(&file)
	if err != nil {
		log.Fatal(err)
	}
	prediction, err := model.Predict(ctx, daysAndNights(2), hvgg.PredictOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Test.Accuracy, model.Classes()[prediction.Labels[0]], model.Classes()[prediction.Labels[1]])
	// Output: 1 day night
}

// A run saves its state after each epoch, and a second run goes on from there.
func ExampleSnapshot() {
	var checkpoint bytes.Buffer
	options := hvgg.Options{Model: "vgg", WidthDivisor: 32, Epochs: 2}
	options.AfterEpoch = func(s hvgg.Snapshot) error {
		fmt.Println("epoch", s.Number)
		checkpoint.Reset()
		return s.SaveCheckpoint(&checkpoint)
	}
	if _, err := hvgg.Train(context.Background(), daysAndNights(10), dataset.Split{}, options); err != nil {
		log.Fatal(err)
	}

	options.Epochs, options.Resume = 3, &checkpoint
	if _, err := hvgg.Train(context.Background(), daysAndNights(10), dataset.Split{}, options); err != nil {
		log.Fatal(err)
	}
	// Output:
	// epoch 1
	// epoch 2
	// epoch 3
}

func ExampleModel_Disk() {
	ctx, images := context.Background(), daysAndNights(20)
	result, err := hvgg.Train(ctx, images, dataset.Split{}, hvgg.Options{WidthDivisor: 32, Epochs: 1})
	if err != nil {
		log.Fatal(err)
	}
	disk, err := result.Model.Disk(ctx, images, dataset.Split{}, hvgg.DiskOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(disk.Points), disk.WriteSVG(io.Discard))
	// Output: 2 <nil>
}
