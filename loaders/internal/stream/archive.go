package stream

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// Rank says how likely a file in an archive is to be the data; 0 is not at all.
func Rank(name, selected string) int {
	base := PlainName(name)
	extension := path.Ext(base)
	stem := strings.TrimSuffix(base, extension)
	firstWord, _, _ := strings.Cut(base, ".")
	switch {
	case selected != "" && (name == selected || strings.HasSuffix(name, "/"+selected)):
		return 5
	case selected != "":
		return 0
	case firstWord == "out" || base == OGBEdges:
		return 4
	case lists.IsAmong(firstWord, "", "readme", "license", "licence", "meta", "ent", "rel") ||
		lists.IsAmong(extension, ".html", ".md", ".pdf", ".png", ".jpg"):
		return 0
	case extension == ".mtx" && stem == strings.ToLower(path.Base(path.Dir(name))):
		// SuiteSparse keeps coordinates and right-hand sides beside the matrix.
		return 3
	case lists.IsAmong(extension, ".mtx", ".edges", ".edgelist", ".adjlist", ".gml", ".graphml", ".gexf",
		".net", ".dot", ".gv", ".graph", ".gr"):
		return 2
	}
	return 1
}

// choice keeps track of the likeliest files of an archive.
type choice struct {
	selected string
	rank     int
	// best has the first few of the highest rank, and all the first few of any.
	best, all []string
}

// consider reports whether a file outranks all those before it.
func (c *choice) consider(name string) bool {
	c.all = problem.AppendFew(c.all, name)
	switch rank := Rank(name, c.selected); {
	case rank > c.rank:
		c.rank = rank
		c.best = []string{name}
		return true
	case rank == c.rank && rank > 0:
		c.best = problem.AppendFew(c.best, name)
	}
	return false
}

func (c *choice) err() error {
	switch len(c.best) {
	case 0:
		return problem.At(0, "no file in the archive is the one to read, among %.80q: name one with Options.Select",
			c.all)
	case 1:
		return nil
	}
	return problem.At(0, "the archive holds several files that could be meant, such as %.80q: "+
		"name one with Options.Select", c.best)
}

func ReadMember[T any](s Source, name string, r io.Reader, read ContentReader[T]) (*T, error) {
	if _, selected := s.Options.Selection(); selected != "" {
		s.Options.Select = ""
	}
	s.Name = name
	s.Notices = slices.Clip(s.Notices)
	s.Notice("read %.200q from the archive", name)
	result, err := unpackLayer(s, r, read)
	if bad, ok := errors.AsType[*problem.Error](err); ok {
		err = problem.At(bad.Line, "in %.200q: %s", name, bad.Problem)
	}
	return result, err
}

// readTar cannot look ahead, so it reads each file that is the likeliest so far.
func readTar[T any](s Source, read ContentReader[T]) (result *T, readErr error) {
	var choice choice
	_, choice.selected = s.Options.Selection()
	s.Folder = nil
	for archive := tar.NewReader(s.Bytes); ; {
		switch header, err := archive.Next(); {
		case err == io.EOF && choice.err() != nil:
			return nil, choice.err()
		case err == io.EOF:
			return result, readErr
		case err != nil:
			return nil, problem.Damaged(err)
		case header.Typeflag == tar.TypeReg && choice.consider(header.Name):
			result, readErr = ReadMember(s, header.Name, archive, read)
		}
	}
}

func readZip[T any](s Source, read ContentReader[T]) (*T, error) {
	archive, err := openZip(s)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(archive.File, func(file *zip.File) bool { return file.Name == "xl/workbook.xml" }) {
		return readWorkbook(s, archive, read)
	}
	var (
		choice   choice
		chosen   *zip.File
		isArrays = len(archive.File) > 0
	)
	_, choice.selected = s.Options.Selection()
	for _, file := range archive.File {
		if lists.IsAmong(path.Base(file.Name), "[Content_Types].xml", "mimetype") {
			return nil, problem.At(0, "this is an office document other than .xlsx: save the sheet as .xlsx or CSV")
		}
		if path.Base(file.Name) == "data.pkl" {
			return nil, problem.At(0, "this is a PyTorch file, and pickles are never loaded: "+
				"save the tensor with numpy.save")
		}
		isArrays = isArrays && path.Ext(file.Name) == ".npy"
		if file.Mode().IsRegular() && choice.consider(file.Name) {
			chosen = file
		}
	}
	if edges := tuEdgesIn(archive); edges != nil && choice.selected == "" {
		chosen = edges
		choice.best = []string{edges.Name}
	}
	if isArrays {
		s.NPZ = archive
		return read(s)
	}
	if err := choice.err(); err != nil {
		return nil, err
	}
	member, err := OpenMember(chosen)
	if err != nil {
		return nil, err
	}
	s.Folder = archive
	return ReadMember(s, chosen.Name, member, read)
}

// randomAccess holds a stream in memory, for the formats whose index says where to read.
func (s Source) randomAccess() (*io.SectionReader, error) {
	if s.Whole != nil {
		s.Meter.packed.Store(s.Whole.Size())
		return s.Whole, nil
	}
	var held bytes.Buffer
	for {
		_, err := io.CopyN(&held, s.Bytes, 1<<20)
		if errors.Is(err, io.EOF) {
			return io.NewSectionReader(bytes.NewReader(held.Bytes()), 0, int64(held.Len())), nil
		}
		if err := cmp.Or(err, CheckMemory(4*int64(held.Len()))); err != nil {
			return nil, err
		}
	}
}

func openZip(s Source) (*zip.Reader, error) {
	whole, err := s.randomAccess()
	if err != nil {
		return nil, err
	}
	// The members are counted as they are read.
	s.Meter.packed.Store(0)
	archive, err := zip.NewReader(meteredAt{whole, s.Meter}, whole.Size())
	if err != nil {
		return nil, problem.Damaged(err)
	}
	for _, packing := range compressions {
		if packing.zipMethod == 0 {
			continue
		}
		archive.RegisterDecompressor(packing.zipMethod, func(r io.Reader) io.ReadCloser {
			// These fail only when they are read.
			content, _ := packing.open(r)
			return content
		})
	}
	return archive, nil
}

// OpenMember tells a member that is packed in a way that we do not read from one that is damaged.
func OpenMember(file *zip.File) (io.ReadCloser, error) {
	const encryptedFlag = 1
	if file.Flags&encryptedFlag != 0 {
		return nil, problem.At(0, "%.200q in the archive has a password: unpack it first", file.Name)
	}
	member, err := file.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		method := map[uint16]string{9: "Deflate64", 14: "LZMA", 98: "PPMd"}[file.Method]
		return nil, problem.At(0, "%.200q in the archive is packed with %s, which is not read: unpack it first",
			file.Name, cmp.Or(method, fmt.Sprint("method ", file.Method)))
	}
	return member, problem.Damaged(err)
}

// This file knows the habits of the collections that publish edge lists.

// OGBEdges is the name of the edge list in every Open Graph Benchmark data set.
const OGBEdges = "edge.csv"
