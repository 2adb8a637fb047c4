package main

import (
	"errors"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/internal/render/display"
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
		Action: action(runDevices),
	}
}

func runDevices(c *call) error {
	if err := c.NeedNoArguments(); err != nil {
		return err
	}
	devices, noGPU := nn.Devices()
	if noGPU != nil {
		c.console.Notice(noGPU.Error())
	}
	var rows []any
	for _, device := range devices {
		rows = append(rows, device)
	}
	return c.print(printer.Result{Rows: rows, Show: func(sheet *printer.Sheet) { showDevices(sheet, devices) }})
}

func showDevices(sheet *printer.Sheet, devices []nn.DeviceInfo) {
	for i, device := range devices {
		if i > 0 {
			sheet.Text("")
		}
		if device.IsDefault {
			device.Device += " (the default)"
		}
		sheet.Row("device", device.Device)
		sheet.Row("name", display.Text(device.Name))
		sheet.Row("memory", humanize.IBytes(device.Memory))
		sheet.Row("kernels", device.Kernels)
		if device.Error != "" {
			sheet.Row("unusable", device.Error)
		}
	}
}

// checkDevice finds out, before any data is read, whether the device of deviceFlag can be used.
func (c *call) checkDevice() error {
	model, err := nn.NewModel(nn.Options{Device: c.Word("device"), Threads: 1})
	if err == nil {
		model.Close()
	}
	switch {
	case errors.Is(err, nn.ErrUnknownDevice):
		return exit.Usage(err)
	case c.IsSet("slurm"):
		// The nodes of a cluster may have a GPU where this machine has none.
		return nil
	case err == nil:
		c.explainUnusedGPU()
	}
	return err
}

// explainUnusedGPU tells of a GPU or a driver that "auto" must pass over. It says nothing on a
// machine that has none.
func (c *call) explainUnusedGPU() {
	if device := c.Word("device"); device != "auto" && device != "" {
		return
	}
	if err := nn.UnusableGPU(); err != nil {
		c.console.NoticeAbout("", "using the CPU: "+err.Error())
	}
}
