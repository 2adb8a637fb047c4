package graphfile

import (
	"errors"
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// fileFormat is a format of graph files other than tables, which take what is left.
type fileFormat struct {
	name string
	// matches goes by the content. It asks the name only where content cannot tell.
	matches func(stream.Source, stream.Text) bool
	read    func(*collector, stream.Text) error
	// extension, if it is this format's alone, helps to explain a failure.
	extension string
}

// formats has those with the clearest marks first.
var formats = [...]fileFormat{
	{name: "tntp", matches: isTNTP, read: readTNTP, extension: ".tntp"},
	{name: "graphml", matches: isXML, read: readXML, extension: ".graphml"},
	{name: "gexf", matches: isXML, read: readXML, extension: ".gexf"},
	{name: "nexus", matches: isNEXUS, read: readNEXUS, extension: ".nex"},
	{name: "newick", matches: isNewick, read: readNewick, extension: ".nwk"},
	{name: "node-link", matches: IsJSON, read: readNodeLink, extension: ".json"},
	{name: cytoscapeFormat, matches: IsJSON, read: readNodeLink, extension: ".cyjs"},
	{name: "gdf", matches: isGDF, read: readGDF, extension: ".gdf"},
	{name: "dl", matches: isDL, read: readDL, extension: ".dl"},
	{name: "mtx", matches: isMatrixMarket, read: readMatrixMarket},
	{name: "dot", matches: isDOT, read: readDOT, extension: ".dot"},
	{name: "gml", matches: isGML, read: readGML, extension: ".gml"},
	{name: "pajek", matches: isPajek, read: readPajek, extension: ".net"},
	{name: "dimacs", matches: isDIMACS, read: readDIMACS, extension: ".gr"},
	{name: "sparse6", matches: isSparse6, read: readGraph6, extension: ".s6"},
	{name: "graph6", matches: isGraph6, read: readGraph6, extension: ".g6"},
	{name: "tgf", matches: isTGF, read: readTGF, extension: ".tgf"},
	{name: "lgl", matches: isLGL, read: readLGL, extension: ".lgl"},
	{name: "metis", matches: isMETIS, read: readMETIS, extension: ".graph"},
	{name: "adjlist", matches: isAdjacencyList, read: readAdjacencyList},
	{name: "sif", matches: isSIF, read: readSIF, extension: ".sif"},
}

// FormatNames returns what Options.Format may be for a graph.
func FormatNames() []string {
	names := []string{"edgelist", "snap", "konect", "text", "tsv", "csv", "csv-matrix", "npy", "npz"}
	names = append(append(names, "safetensors"), stream.Containers...)
	for _, format := range formats {
		names = append(names, format.name)
	}
	return names
}

// FormatOf returns the name of a text's format, or "" for a table.
func FormatOf(s stream.Source, t stream.Text) (string, error) {
	format, err := chooseFormat(s, t)
	if format == nil {
		return "", err
	}
	return format.name, nil
}

// chooseFormat returns nil for a table.
func chooseFormat(s stream.Source, t stream.Text) (*fileFormat, error) {
	name := s.Options.Format
	if name == "npy" || name == "npz" {
		return nil, problem.At(0, "this is no NumPy file: drop Options.Format=%s", name)
	}
	if name == "safetensors" || slices.Contains(stream.Containers, name) {
		return nil, problem.At(0, "this is no %s file: drop Options.Format=%[1]s", name)
	}
	if name == "" && (s.Container != "" || isOwnEdgeList(t)) {
		return nil, nil
	}
	if err := stream.RefuseForeignText(t); err != nil && name == "" {
		return nil, err
	}
	for _, format := range formats {
		if format.name == name || name == "" && format.matches(s, t) {
			return &format, nil
		}
	}
	return nil, nil
}

func readGraphText(c *collector) error {
	t, err := c.Text()
	if err != nil {
		return err
	}
	if err := refuseMatrices(c.Source, t); err != nil {
		return err
	}
	format, err := chooseFormat(c.Source, t)
	if err != nil {
		return err
	}
	if format == nil {
		return suggestFormat(c.Source, readGraphTable(c, t))
	}
	c.format = format.name
	return format.read(c, t)
}

// suggestFormat adds to the error of a table what the file's name says that it is.
func suggestFormat(s stream.Source, err error) error {
	bad, isBad := errors.AsType[*problem.Error](err)
	for _, format := range formats {
		if isBad && s.Options.Format == "" && format.extension != "" && s.HasExtension(format.extension) {
			return problem.At(bad.Line, "the file does not start as its name suggests (Options.Format=%s shows why), "+
				"and as a table: %s", format.name, bad.Problem)
		}
	}
	return err
}
