package main

import (
	"cmp"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/console"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/loaders"
)

// groupRow is the outcome for one of a file's several graphs.
type groupRow struct {
	group string
	finding
}

// refuseOneGraphFlags is for the flags that write or keep something of a single search.
func (c *call) refuseOneGraphFlags() error {
	for _, flag := range []string{"checkpoint", "slurm", "html", "per-node", "output"} {
		if c.IsSet(flag) {
			return fault.Unusablef("--%s is for one graph, and there are several: choose one, as in --select 1", flag)
		}
	}
	return nil
}

// searchGroups measures all groups of a file within its one time limit, and prints them in order.
// Its error is one of printing.
func (c *call) searchGroups(s *fileSearch, in input) (exit.Status, error) {
	fileNotices := c.console.TakeNotices()
	common := c.settings().With("version", version)
	if s.columnsSoFar == nil {
		s.columnsSoFar = append(slices.Clip(s.columns), "group")
	}
	if c.NArg() == 1 {
		s.table.heading = "group"
		s.table.width = len("group")
	}
	for _, g := range in.groups {
		s.table.makeRoom(c.labelOf(in.file, g.Name))
	}

	status := exit.Done
	var summary groupSummary
	rows, stop := c.measureGroups(s, in)
	defer stop()
	for printed := 0; printed < len(rows) && c.Err() == nil; {
		c.console.Stagef("%d of %d graphs", printed, len(rows))
		batch := takeReady(rows[printed:])
		printed += len(batch)
		for _, row := range batch {
			status = status.Worse(exit.StatusOf(row.err))
			summary.add(row)
		}
		c.console.Clear()
		if err := c.write(c.groupResult(s, in.file, batch, fileNotices), common); err != nil {
			return status, err
		}
	}
	summary.tell(c.console, in.file)
	return status, nil
}

// measureGroups works in the background, and gives each group a channel for its row. Small groups
// are measured side by side on a thread each, and large ones alone on all.
func (c *call) measureGroups(s *fileSearch, in input) (rows []chan groupRow, stop func()) {
	// Up to this size a search takes a few megabytes, and gains little from threads.
	const smallNodes = 256
	rows = make([]chan groupRow, len(in.groups))
	for i := range rows {
		rows[i] = make(chan groupRow, 1)
	}
	var (
		next    atomic.Int64
		cores   sync.RWMutex
		workers sync.WaitGroup
	)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(rows)); i = next.Add(1) - 1 {
				g := in.groups[i]
				lock, threads := cores.RLocker(), 1
				if nodesOf(g) > smallNodes {
					lock, threads = &cores, c.threads
				}
				lock.Lock()
				rows[i] <- c.measureGroup(s, in, g, threads)
				lock.Unlock()
			}
		})
	}
	return rows, func() {
		next.Store(int64(len(rows)))
		workers.Wait()
	}
}

func nodesOf(g loaders.Group) int {
	switch {
	case g.Graph != nil:
		return g.Graph.NodeCount()
	case g.Matrix != nil:
		return len(g.Matrix.Names)
	}
	return 0
}

func (c *call) measureGroup(s *fileSearch, whole input, g loaders.Group, threads int) groupRow {
	row := groupRow{group: g.Name, finding: finding{err: g.Err}}
	switch stopped := c.ctx.Err(); {
	case g.Err != nil:
	case stopped != nil:
		row.err = exit.Explained(stopped, exit.Reason(stopped)+" before this group was measured")
	default:
		in := input{file: whole.file, format: whole.format, graph: g.Graph, matrix: g.Matrix}
		row.finding = s.measure(subject{input: in, start: time.Now(), threads: threads, isGroup: true})
	}
	row.notices = slices.Concat(g.Notices, row.notices)
	return row
}

// takeReady waits for the first row, and takes those that follow it within a moment.
func takeReady(rows []chan groupRow) []groupRow {
	// This many rows make a write worth its cost, and nobody notices the wait.
	const mostRows, moment = 256, 50 * time.Millisecond
	batch := []groupRow{<-rows[0]}
	late := time.After(moment)
	for _, ready := range rows[1:min(len(rows), mostRows)] {
		select {
		case row := <-ready:
			batch = append(batch, row)
		case <-late:
			return batch
		}
	}
	return batch
}

// labelOf names a group in a table that has no column for it.
func (c *call) labelOf(file, group string) string {
	if c.NArg() == 1 {
		return group
	}
	return file + "#" + group
}

func (c *call) groupResult(s *fileSearch, file string, batch []groupRow, fileNotices []string) printer.Result {
	result := printer.Result{Columns: s.columnsSoFar}
	if c.printer.Format == printer.ForPeople {
		result.Show = func(sheet *printer.Sheet) {
			for _, row := range batch {
				s.table.show(sheet, c.labelOf(file, row.group), row.finding)
			}
		}
		return result
	}
	for _, row := range batch {
		fields := record.Record{{Name: "file", Value: file}, {Name: "group", Value: row.group}}
		if c.printer.Format == printer.CSV && !slices.Contains(s.columnsSoFar, "group") {
			fields[0].Value = c.labelOf(file, row.group)
		}
		if row.fields == nil {
			fields = fields.With("error", console.WithFlags(exit.Reason(row.err)))
		} else {
			fields = append(fields, row.fields[1:]...)
		}
		if c.printer.Format == printer.JSON {
			notices := append([]string{}, fileNotices...)
			for _, notice := range row.notices {
				notices = append(notices, console.WithFlags(notice))
			}
			fields = fields.With("notices", notices)
		}
		result.Rows = append(result.Rows, fields)
	}
	return result
}

// groupSummary tells each kind of message once, however many groups it is about.
type groupSummary struct {
	kinds []*messageKind
	// byWords finds a kind by a message's words, less its names and numbers.
	byWords map[string]*messageKind
}

type messageKind struct {
	firstGroup, firstMessage string
	groups                   int
}

var particulars = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\d\S*|s\b`)
})

func (s *groupSummary) add(row groupRow) {
	messages := row.notices
	if row.fields == nil {
		messages = []string{exit.Reason(row.err)}
	}
	if s.byWords == nil {
		s.byWords = map[string]*messageKind{}
	}
	for _, message := range messages {
		// Many groups have the very same message, which is quick to find.
		kind := s.byWords[message]
		if kind == nil {
			words := particulars().ReplaceAllString(message, "")
			kind = cmp.Or(s.byWords[words], &messageKind{firstGroup: row.group, firstMessage: message})
			s.byWords[words] = kind
			s.byWords[message] = kind
		}
		if kind.groups == 0 {
			s.kinds = append(s.kinds, kind)
		}
		kind.groups++
	}
}

func (s *groupSummary) tell(messages *console.Console, file string) {
	for _, kind := range s.kinds {
		text := "group " + display.Word(kind.firstGroup) + ": " + kind.firstMessage
		if kind.groups > 1 {
			text += " (and the like in " + display.Count(kind.groups-1) + " more)"
		}
		messages.Tell(file, text)
	}
}
