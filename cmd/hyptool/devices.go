package main

import (
	"fmt"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/nn"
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

type deviceRow nn.DeviceInfo

func runDevices(c *cli.Context) error {
	if c.NArg() > 0 || c.Bool("json") && c.Bool("csv") {
		return usagef("devices takes only --json or --csv")
	}
	rows, err := nn.Devices()
	if err != nil {
		fmt.Fprintf(os.Stderr, "hyptool: %v\n", err)
	}
	printer := newPrinter(c, deviceRow{}, newDetailsPrinter(c.App.Writer))
	for _, row := range rows {
		if err := printer(deviceRow(row)); err != nil {
			return err
		}
	}
	return nil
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
	if err := nn.UnusableGPU(); err != nil {
		fmt.Fprintf(os.Stderr, "hyptool: using the CPU: %v\n", err)
	}
}
