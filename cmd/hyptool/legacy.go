package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"text/tabwriter"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/console"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
	"github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/nn"
)

// What is in this file serves only the commands that do not use call yet.

type status = exit.Status

const (
	statusDone, statusFailed, statusBadInput, statusLimit, statusInterrupted = exit.Done, exit.Failed, exit.BadInput, exit.Limit, exit.Interrupted
	exitStatuses                                                             = exit.Help
	redrawEvery                                                              = 200 * time.Millisecond
)

var usagef, harmless, withFlags = exit.Usagef, console.Harmless, console.WithFlags

func harmlessText(s string) string { return s }

// result is the outcome for one file. As JSON it is itself.
type result interface {
	// fields are the cells of its CSV row.
	fields() []field
	// details are its lines for people.
	details() []field
}

// field is a named value. A nil value is unknown.
type field struct {
	name  string
	value any
}

func unless(isUnknown bool, value any) any {
	if isUnknown {
		return nil
	}
	return value
}

// oldPrinter prints each result as it comes.
type oldPrinter func(result) error

func outputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "json", Usage: "print a JSON object a file, each on one line", DisableDefaultText: true},
		&cli.BoolFlag{Name: "csv", Usage: "print a CSV row a file", DisableDefaultText: true},
	}
}

func refuseTwoFormats(c *cli.Context) error {
	if c.Bool("json") && c.Bool("csv") {
		return usagef("give --json or --csv, not both")
	}
	return nil
}

// newPrinter takes the CSV headings from a blank result.
func newPrinter(c *cli.Context, blank result, forPeople oldPrinter) oldPrinter {
	switch {
	case c.Bool("json"):
		encoder := json.NewEncoder(c.App.Writer)
		encoder.SetEscapeHTML(false)
		return func(row result) error { return encoder.Encode(row) }
	case c.Bool("csv"):
		return newCSVPrinter(c.App.Writer, blank)
	}
	return forPeople
}

func newCSVPrinter(out io.Writer, blank result) oldPrinter {
	var headings []string
	for _, f := range blank.fields() {
		headings = append(headings, f.name)
	}
	records := [][]string{headings}
	return func(row result) error {
		record := make([]string, len(headings))
		for _, f := range row.fields() {
			record[slices.Index(headings, f.name)] = csvCell(f.value)
		}
		defer func() { records = nil }()
		return csv.NewWriter(out).WriteAll(append(records, record))
	}
}

func csvCell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return spreadsheet.Guard(value)
	case number:
		return value.full()
	}
	return fmt.Sprint(value)
}

// newDetailsPrinter leaves an empty line between files.
func newDetailsPrinter(out io.Writer) oldPrinter {
	separator := ""
	return func(row result) error {
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		for i, line := range row.details() {
			if i == 0 {
				fmt.Fprint(table, separator)
				separator = "\n"
			}
			fmt.Fprintf(table, "%s\t%v\n", line.name, line.value)
		}
		return table.Flush()
	}
}

// number is NaN if an early stop left it unsettled.
type number float64

// full has every digit, and is empty if the number is unsettled.
func (n number) full() string {
	if math.IsNaN(float64(n)) {
		return ""
	}
	return strconv.FormatFloat(float64(n), 'f', -1, 64)
}

func (n number) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(n.full(), "null")), nil }

// tableDigits are the significant digits shown to people.
const tableDigits = 7

func (n number) String() string { return display.Round(float64(n), tableDigits) }

func interval(lower, upper number) string {
	return display.Range(float64(lower), float64(upper), tableDigits)
}

// printable quotes text that a terminal would act on or hide.
func printable(text string) string {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// printableWord is printable for text that stands in a list, apart by spaces.
func printableWord(text string) string {
	if strings.ContainsAny(text, ` "`) {
		return strconv.Quote(text)
	}
	return printable(text)
}

// createOutput finds out before the work starts whether a file can be written.
func createOutput(path string) (*atomicfile.File, error) {
	// The shell's redirections are no part of the arguments, and replacing their files would lose them.
	switch {
	case isFileOf(os.Stdin, path):
		return nil, usagef("%s is the file to read, as standard input: name another to write", printable(path))
	case !atomicfile.IsStream(path) && (isFileOf(os.Stdout, path) || isFileOf(os.Stderr, path)):
		return nil, usagef("%s is also where this command's output is redirected: name another file", printable(path))
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		tellAll(path, []string{fmt.Sprint("cannot write it: ", cause(err))})
		return nil, statusBadInput
	}
	return file, nil
}

// writerOf is for content that may hold the user's names.
func writerOf(file *atomicfile.File) io.Writer {
	if stream := file.Stream(); stream != nil {
		return harmless(stream)
	}
	return file
}

func isFileOf(stream *os.File, path string) bool {
	open, errOpen := stream.Stat()
	named, errNamed := os.Stat(path)
	return errOpen == nil && errNamed == nil && open.Mode().IsRegular() && os.SameFile(open, named)
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return a != "-" && errFirst == nil && errSecond == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

// cause strips an error of the file's name, which the message has already.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func tellAll(file string, messages []string) {
	for _, message := range messages {
		fmt.Fprintf(os.Stderr, "hyptool: %s: %s\n", printable(file), harmlessText(withFlags(message)))
	}
}

// output is a file that a flag may ask for. It is nil if the flag does not.
type output struct {
	path string
	file *atomicfile.File
}

// createOutputs opens the files that the flags name, none of which may be another, or one of the inputs.
func createOutputs(c *cli.Context, inputs []string, flags ...string) (outputs []*output, discard func(), err error) {
	outputs = make([]*output, len(flags))
	discard = func() {
		for _, o := range outputs {
			if o != nil {
				o.file.Discard()
			}
		}
	}
	for i, flag := range flags {
		path := c.String(flag)
		if !c.IsSet(flag) {
			continue
		}
		if path == "" || path == "-" {
			return outputs, discard, usagef("--%s needs the name of a file", flag)
		}
		if err := checkUnused(flag, path, inputs); err != nil {
			return outputs, discard, err
		}
		// A reader of the notices that goes away must not cost the file.
		signal.Ignore(syscall.SIGPIPE)
		file, err := createOutput(path)
		if err != nil {
			return outputs, discard, err
		}
		outputs[i], inputs = &output{path, file}, append(inputs, path)
	}
	return outputs, discard, nil
}

func checkUnused(flag, path string, others []string) error {
	if path != "" && path != "-" && slices.ContainsFunc(others, func(other string) bool { return isSamePath(other, path) }) {
		return usagef("--%s is %s, which this command also uses: name another file", flag, printable(path))
	}
	return nil
}

// write fills the file and puts it in place, if it was asked for.
func (o *output) write(content func(w io.Writer) error) error {
	if o == nil {
		return nil
	}
	err := content(writerOf(o.file))
	if err == nil {
		err = o.file.Commit()
	}
	if err != nil {
		return cannotWrite(o.path, err)
	}
	return nil
}

// isSamePath is isSameFile for files that need not exist yet.
func isSamePath(a, b string) bool {
	first, errFirst := filepath.Abs(a)
	second, errSecond := filepath.Abs(b)
	return errFirst == nil && errSecond == nil && first == second || isSameFile(a, b)
}

// A partialTest reports whether a file is a partial result of ours, which another may replace.
type partialTest func(path string) bool

// partialPath returns where a result goes that was cut short: to the path itself, unless that
// would replace anything but another partial result. Then it goes beside, as NAME.partial.EXT.
func partialPath(path string, isPartial partialTest) string {
	isFree := func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || atomicfile.IsStream(path) || info.Mode().IsRegular() && (info.Size() == 0 || isPartial(path))
	}
	ending := filepath.Ext(path)
	name := strings.TrimSuffix(path, ending)
	for number := 1; !isFree(path); number++ {
		path = name + ".partial" + ending
		if number > 1 {
			path = fmt.Sprint(name, ".partial-", number, ending)
		}
	}
	return path
}

// divert makes the output that of a partial result.
func (o *output) divert(isPartial partialTest) error {
	if o == nil {
		return nil
	}
	beside := partialPath(o.path, isPartial)
	if beside == o.path {
		return nil
	}
	file, err := createOutput(beside)
	if err != nil {
		return err
	}
	tellOfPartial(o.path, beside)
	o.file.Discard()
	o.path, o.file = beside, file
	return nil
}

func tellOfPartial(path, beside string) {
	if beside != path {
		tellAll(path, []string{"it stays as it was, and the partial result is in " + printable(beside)})
	}
}

func warnOfPartial(file string) {
	tellAll(file, []string{"this is a partial result: its training was cut short"})
}

// hasNoMark is for arrays and tables, which have no room for one.
func hasNoMark(string) bool { return false }

func isPartialModel(path string) bool {
	model, err := readModel(path)
	return err == nil && model.Partial
}

func isPartialEmbedding(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	e, err := embedding.Read(file)
	return err == nil && e.IsPartial()
}

// progress keeps one line of a terminal up to date with the bounds, or the stage of the work.
type progress struct {
	label   string
	start   time.Time
	stage   atomic.Pointer[string]
	done    chan struct{}
	drawing sync.WaitGroup
}

// startProgress draws nothing unless stderr is a terminal.
func startProgress(label string, start time.Time) *progress {
	p := &progress{label: label, start: start, done: make(chan struct{})}
	p.setStage("reading")
	if terminal := int(os.Stderr.Fd()); term.IsTerminal(terminal) {
		p.drawing.Go(func() { p.draw(terminal) })
	}
	return p
}

func (p *progress) setStage(stage string) { p.stage.Store(&stage) }

// tell is tellAll for while the line is shown. It returns the line that takes this one's place.
func (p *progress) tell(file string, messages ...string) *progress {
	p.stop()
	tellAll(file, messages)
	next := startProgress(p.label, p.start)
	next.setStage(*p.stage.Load())
	return next
}

// stop returns once the line has been wiped.
func (p *progress) stop() {
	close(p.done)
	p.drawing.Wait()
}

func (p *progress) draw(terminal int) {
	ticks := time.Tick(redrawEvery)
	for drawn := 0; ; {
		select {
		case <-p.done:
			if drawn > 0 {
				fmt.Fprintf(os.Stderr, "\r%*s\r", drawn, "")
			}
			return
		case <-ticks:
		}
		line := []rune(fmt.Sprintf("%s  %.1fs  %s", *p.stage.Load(), time.Since(p.start).Seconds(), p.label))
		// A line that wraps cannot be redrawn.
		if width, _, err := term.GetSize(terminal); err == nil && width > 0 {
			line = line[:min(len(line), width-1)]
		}
		drawn = max(drawn, len(line))
		fmt.Fprintf(os.Stderr, "\r%-*s", drawn, string(line))
	}
}

// durationFlag reads a time such as 90s or 1.5h; a bare number is seconds.
func durationFlag(c *cli.Context, name string) (time.Duration, error) {
	text := c.String(name)
	if !c.IsSet(name) {
		return 0, nil
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return 0, usagef("--%s is %q: give a time such as 30s, 10m or 2h", name, c.String(name))
	}
	return duration, nil
}

// applyTimeout limits the context of the command by --timeout.
func applyTimeout(c *cli.Context) (cancel context.CancelFunc, err error) {
	timeout, err := durationFlag(c, "timeout")
	if err != nil || timeout == 0 {
		return func() {}, err
	}
	c.Context, cancel = context.WithTimeout(c.Context, timeout)
	return cancel, nil
}

// sizeFlag reads a size such as 500MB or 4GiB.
func sizeFlag(c *cli.Context, name string, fallback func() int64) (int64, error) {
	if !c.IsSet(name) {
		return fallback(), nil
	}
	size, err := humanize.ParseBytes(c.String(name))
	if err != nil || size == 0 || size > math.MaxInt64 {
		return 0, usagef("--%s is %q: give a size such as 500MB or 4GiB", name, c.String(name))
	}
	return int64(size), nil
}

func whyStopped(err error) (reason string, outcome status) {
	switch {
	case err == nil:
		return "", statusDone
	case errors.Is(err, context.Canceled):
		return "interrupted", statusInterrupted
	case errors.Is(err, context.DeadlineExceeded):
		return "stopped by --timeout", statusLimit
	case errors.Is(err, gromov.ErrMemoryLimit):
		return "stopped by --memory", statusLimit
	}
	return err.Error(), statusFailed
}

func inputOptions(c *cli.Context) (loaders.Options, error) {
	word := func(flag string) string { return strings.ToLower(c.String(flag)) }
	options := loaders.Options{
		As: word("as"), Format: word("format"), Header: word("header"), Decimal: word("decimal"),
		KeepShortest: c.Bool("keep-shortest"), Bipartite: c.Bool("bipartite"), Select: c.String("select"),
		Weighted: c.Bool("weighted") || c.String("weight-column") != "", WeightColumn: c.String("weight-column"),
	}
	if c.IsSet("columns") {
		for column := range strings.SplitSeq(c.String("columns"), ",") {
			options.Columns = append(options.Columns, strings.TrimSpace(column))
		}
	}
	if err := options.Validate(); err != nil {
		return options, exit.Usage(err)
	}
	return options, nil
}

// readInput returns context.Canceled soon after ctx ends, even if the input stalls.
func readInputOld(ctx context.Context, file string, options loaders.Options) (input, error) {
	reading, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(readingGrace, stop) })()

	return abandonWhenDone(reading, func(ctx context.Context) (input, error) { return load(ctx, file, options) })
}

// readNodeData reads a folder, a graph file, a Planetoid prefix or a downloaded set. The name
// may be empty if --edges is given. An error is a usageError, or a status that has been explained.
// No output of the command may replace one of the files.
func readNodeData(c *cli.Context, name string) (*dataset.Nodes, error) {
	graph, err := inputOptions(c)
	if err != nil {
		return nil, err
	}
	options := loaders.NodeOptions{
		Edges: c.String("edges"), Features: c.String("features"), Labels: c.String("labels"), Split: c.String("split"),
		LabelColumn: c.String("label-column"),
		Header:      strings.ToLower(c.String("node-header")), Names: strings.ToLower(c.String("node-names")), Graph: graph, Stdin: os.Stdin,
	}
	if err := options.Validate(); err != nil {
		return nil, exit.Usage(err)
	}
	if name == "" && options.Edges == "" {
		return nil, usagef("name a data set, or give --edges")
	}
	path, err := resolveDataSet(c, name)
	if err != nil {
		return nil, err
	}
	data, err := readTelling(c.Context, cmp.Or(name, options.Edges), func(ctx context.Context) (*loaders.NodeData, error) {
		return loaders.ReadNodeData(ctx, path, options)
	})
	if err != nil {
		return nil, err
	}
	for _, flag := range []string{"output", "embeddings"} {
		if err := checkUnused(flag, c.String(flag), data.Files); err != nil {
			return nil, err
		}
	}
	tellNotices(data.Notices)
	return &data.Nodes, nil
}

// readTelling shows that data is being read, and explains a failure. Its error is a status.
func readTelling[T any](ctx context.Context, name string, read func(context.Context) (T, error)) (T, error) {
	progress := startProgress(printable(name), time.Now())
	data, err := abandonWhenDone(ctx, read)
	progress.stop()
	if err == nil {
		return data, nil
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return data, explainStop(err)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		name = pathErr.Path
	}
	return data, convertFailure(name, cause(err), statusBadInput)
}

// tellNotices is for notices that name their files.
func tellNotices(notices []string) {
	for _, notice := range notices {
		fmt.Fprintf(os.Stderr, "hyptool: %s\n", printable(withFlags(notice)))
	}
}

func explainUnusedGPU(device string) {
	if err := nn.UnusableGPU(); err != nil && (device == "auto" || device == "") {
		fmt.Fprintf(os.Stderr, "hyptool: using the CPU: %v\n", withFlags(err.Error()))
	}
}
