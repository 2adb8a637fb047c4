package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/internal/device/cuda"
	"github.com/hyptool/hyptool/internal/sysmem"
	"github.com/hyptool/hyptool/internal/vector"
)

func devicesCommand() *cli.Command {
	return &cli.Command{
		Name:  "devices",
		Usage: "list the processors that networks can run on",
		Description: `Lists the CPU, and each NVIDIA GPU after a small trial on it. If there is no GPU, the
reason goes to standard error.

Example:

   hyptool devices`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "json", Usage: "print a JSON object a device, each on one line", DisableDefaultText: true},
			&cli.BoolFlag{Name: "csv", Usage: "print a CSV row a device", DisableDefaultText: true},
		},
		Action: runDevices,
	}
}

type deviceRow struct {
	Device string `json:"device"`
	Name   string `json:"name"`
	// Memory is what a network may take, in bytes.
	Memory  uint64 `json:"memory"`
	Kernels string `json:"kernels"`
	// IsDefault marks the choice of --device auto for large work.
	IsDefault bool   `json:"default"`
	Error     string `json:"error,omitempty"`
}

func runDevices(c *cli.Context) error {
	if c.NArg() > 0 || c.Bool("json") && c.Bool("csv") {
		return usagef("devices takes only --json or --csv")
	}
	rows := []deviceRow{{
		Device: "cpu", Name: fmt.Sprintf("%s, %d threads", runtime.GOARCH, runtime.GOMAXPROCS(0)),
		Memory: uint64(sysmem.DefaultLimit()), Kernels: vector.Fastest[float32]().Name,
	}}
	cards, err := cuda.Cards()
	if err != nil {
		fmt.Fprintf(os.Stderr, "hyptool: %v\n", err)
	}
	for _, card := range cards {
		rows = append(rows, describeCard(card))
	}
	if offered, _ := cuda.Offered(); offered != nil && rows[1].Error == "" {
		rows[1].IsDefault = true
	} else {
		rows[0].IsDefault = true
	}
	printer := newPrinter(c, deviceRow{}, newDetailsPrinter(c.App.Writer))
	for _, row := range rows {
		if err := printer(row); err != nil {
			return err
		}
	}
	return nil
}

func describeCard(card *cuda.Card) deviceRow {
	row := deviceRow{Device: fmt.Sprint("cuda:", card.Ordinal), Name: card.Name, Memory: card.Bytes, Kernels: fmt.Sprintf("sm_%d%d", card.Major, card.Minor)}
	gpu, err := cuda.Open(card.Ordinal)
	if err != nil {
		row.Error = err.Error()
		return row
	}
	defer gpu.Close()
	row.Kernels = gpu.Kernels()
	return row
}

func (r deviceRow) fields() []field {
	return []field{{"device", r.Device}, {"name", r.Name}, {"memory", r.Memory}, {"kernels", r.Kernels}, {"default", r.IsDefault}, {"error", r.Error}}
}

func (r deviceRow) details() []field {
	if r.IsDefault {
		r.Device += " (the default)"
	}
	lines := []field{{"device", r.Device}, {"name", printable(r.Name)}, {"memory", humanize.IBytes(r.Memory)}, {"kernels", r.Kernels}}
	if r.Error != "" {
		lines = append(lines, field{"unusable", r.Error})
	}
	return lines
}

// explainUnusedGPU tells of a GPU or a driver that "auto" must pass over. It says nothing on a machine that has none.
func explainUnusedGPU(device string) {
	if device != "auto" && device != "" {
		return
	}
	if _, err := cuda.Offered(); err != nil {
		fmt.Fprintf(os.Stderr, "hyptool: using the CPU: %v\n", err)
	}
}
