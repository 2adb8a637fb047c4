package loaders

import (
	"errors"
	"slices"
)

// textFormat is a format of graph files other than tables, which take what is left.
type textFormat struct {
	name string
	// matches goes by the content. It asks the name only where content cannot tell.
	matches func(source, text) bool
	read    func(*collector, text) error
	// extension, if it is this format's alone, helps to explain a failure.
	extension string
}

// textFormats has those with the clearest marks first.
var textFormats = [...]textFormat{
	{"graphml", isXML, readXML, ".graphml"},
	{"gexf", isXML, readXML, ".gexf"},
	{"node-link", isJSON, readNodeLink, ".json"},
	{"mtx", isMatrixMarket, readMatrixMarket, ""},
	{"dot", isDOT, readDOT, ".dot"},
	{"gml", isGML, readGML, ".gml"},
	{"pajek", isPajek, readPajek, ".net"},
	{"dimacs", isDIMACS, readDIMACS, ".gr"},
	{"sparse6", isSparse6, readGraph6, ".s6"},
	{"graph6", isGraph6, readGraph6, ".g6"},
	{"metis", isMETIS, readMETIS, ".graph"},
	{"adjlist", isAdjacencyList, readAdjacencyList, ""},
}

func formatNames() []string {
	names := []string{"edgelist", "snap", "konect", "text", "tsv", "csv", "csv-matrix", "npy", "npz"}
	for _, format := range textFormats {
		names = append(names, format.name)
	}
	slices.Sort(names)
	return names
}

// chooseTextFormat returns nil for a table.
func chooseTextFormat(s source, t text) (*textFormat, error) {
	name := s.options.Format
	if name == "npy" || name == "npz" {
		return nil, errorAt(0, "this is no NumPy file: drop --format %s", name)
	}
	if name == "" && isOwnEdgeList(t) {
		return nil, nil
	}
	if err := refuseForeignText(t); err != nil && name == "" {
		return nil, err
	}
	for _, format := range textFormats {
		if format.name == name || name == "" && format.matches(s, t) {
			return &format, nil
		}
	}
	return nil, nil
}

func readGraphText(c *collector) error {
	t, err := c.text()
	if err != nil {
		return err
	}
	format, err := chooseTextFormat(c.source, t)
	if err != nil {
		return err
	}
	if format == nil {
		return c.suggestFormat(readGraphTable(c, t))
	}
	c.format = format.name
	return format.read(c, t)
}

// suggestFormat adds to the error of a table what the file's name says that it is.
func (s source) suggestFormat(err error) error {
	bad, isBad := errors.AsType[*InputError](err)
	for _, format := range textFormats {
		if isBad && s.options.Format == "" && format.extension != "" && s.hasExtension(format.extension) {
			return errorAt(bad.Line, "the file does not start as its name suggests (--format %s shows why), and as a table: %s", format.name, bad.Problem)
		}
	}
	return err
}
