package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

func generateCommand() *cli.Command {
	command := &cli.Command{
		Name:  "generate",
		Usage: "make a seeded random graph, a reference graph or a data set",
		Description: `Nodes are numbered from 0. A graph goes to standard output as an edge list, or with -o
to a file. The same seed gives the same graph in every release.

Example:

   hyptool generate ba --nodes 1000 --attach 3 | hyptool delta -

` + writerStatuses,
	}
	for _, model := range graphModels() {
		command.Subcommands = append(command.Subcommands, model.command())
	}
	command.Subcommands = append(command.Subcommands, treeDepthCommand())
	return command
}

// graphModel is a subcommand of generate that makes a graph.
type graphModel struct {
	name, usage, about, example string
	flags                       []cli.Flag
	// needs names the flags that have no default.
	needs []string
	// build returns labels too if the model has the flag --labels.
	build func(c *cli.Context, options generators.Options) (generated, error)
}

type generated struct {
	graph  *csr.Graph
	labels []int32
}

func (m graphModel) command() *cli.Command {
	return &cli.Command{
		Name: m.name, Usage: m.usage,
		Description: fmt.Sprintf("%s\n\nExample:\n\n   hyptool generate %s %s | hyptool delta -\n\n%s", m.about, m.name, m.example, writerStatuses),
		Flags: slices.Concat(m.flags, []cli.Flag{
			&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Value: "-", Usage: "write to `FILE`, in the format of its ending", DefaultText: "standard output"},
			formatFlag("the file's"),
		}, seededFlags()),
		Action: m.run,
	}
}

// seededFlags are those of every command that makes its own graphs.
func seededFlags() []cli.Flag { return []cli.Flag{seedFlag(), memoryFlag(), threadsFlag()} }

// applySeededFlags is applySeedAndLimits for a command that takes no arguments.
func applySeededFlags(c *cli.Context) (generators.Options, error) {
	if err := refuseArguments(c); err != nil {
		return generators.Options{}, err
	}
	return applySeedAndLimits(c)
}

func refuseArguments(c *cli.Context) error {
	if c.Args().Present() {
		return usagef("%s takes only flags, not %q", c.Command.Name, c.Args().First())
	}
	return nil
}

// applySeedAndLimits reads seededFlags, and holds the runtime to their limits.
func applySeedAndLimits(c *cli.Context) (o generators.Options, err error) {
	if c.Int("threads") < 0 {
		return o, usagef("--threads is %d: give 1 or more", c.Int("threads"))
	}
	o.Seed = uint64(c.Int64("seed"))
	if o.Memory, err = sizeFlag(c, "memory", sysmem.DefaultLimit); err == nil {
		limitRuntime(c.Int("threads"), o.Memory)
	}
	return o, err
}

func needFlags(c *cli.Context, names ...string) error {
	var missing []string
	for _, name := range names {
		if !c.IsSet(name) {
			missing = append(missing, "--"+name)
		}
	}
	if len(missing) > 0 {
		return usagef("%s needs %s", c.Command.Name, strings.Join(missing, " and "))
	}
	return nil
}

func (m graphModel) run(c *cli.Context) error {
	options, err := applySeededFlags(c)
	if err = cmp.Or(err, needFlags(c, m.needs...)); err != nil {
		return err
	}
	format, err := outputFormat(c.String("out"), strings.ToLower(c.String("to")))
	if err != nil {
		return err
	}
	if err := needDistinctFiles(c, "out", "labels", "probabilities"); err != nil {
		return err
	}
	graphFile, err := openDestination(c, c.String("out"))
	if err != nil {
		return err
	}
	defer graphFile.discard()
	var labelFile *destination
	if c.IsSet("labels") {
		if labelFile, err = openDestination(c, c.String("labels")); err != nil {
			return err
		}
		defer labelFile.discard()
	}

	made, err := unlessInterrupted(c, func() (generated, error) { return m.build(c, options) })
	if err != nil {
		return err
	}
	// Neither file takes its place before both are written.
	if labelFile != nil {
		if err := writeLabels(labelFile, made.labels); err != nil {
			return writeFailure(labelFile.path, err)
		}
	}
	if err := graphFile.putGraph(c.Context, made.graph, format); err != nil || labelFile == nil {
		return err
	}
	return writeFailure(labelFile.path, labelFile.commit())
}

// needDistinctFiles keeps one flag's file from replacing another's.
func needDistinctFiles(c *cli.Context, flags ...string) error {
	absolute := func(path string) string {
		folder, _ := filepath.Abs(filepath.Dir(path))
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			folder = resolved
		}
		return filepath.Join(folder, filepath.Base(path))
	}
	for i, first := range flags {
		for _, second := range flags[i+1:] {
			a, b := c.String(first), c.String(second)
			isStdin := second == "probabilities" && b == "-"
			if a != "" && b != "" && !isStdin && (absolute(a) == absolute(b) || isSameFile(a, b)) {
				return usagef("--%s and --%s are both %s: name two files", first, second, printable(a))
			}
		}
	}
	return nil
}

// unlessInterrupted runs a generator, whose errors are about its parameters. It does not
// wait for the steps that cannot be stopped, such as sorting.
func unlessInterrupted[T any](c *cli.Context, generate func() (T, error)) (none T, _ error) {
	made, err := abandonWhenDone(c.Context, func(context.Context) (T, error) { return generate() })
	switch {
	case c.Err() != nil:
		return none, convertFailure(c.Command.Name, context.Canceled, statusInterrupted)
	case err == nil, strings.HasSuffix(err.Error(), "help)"), errors.As(err, new(status)):
		return made, err
	}
	return none, convertFailure(c.Command.Name, err, statusBadInput)
}

func writeLabels(w io.Writer, labels []int32) error {
	out := bufio.NewWriter(w)
	for _, label := range labels {
		fmt.Fprintln(out, label)
	}
	return out.Flush()
}
