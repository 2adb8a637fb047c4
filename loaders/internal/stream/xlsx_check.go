package stream

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
)

// xlsxreader is light enough to link, but trusts its input: it has no limits, takes a broken
// sheet to end where it breaks, and can panic on a goroutine of its own. It also takes a name's
// phonetic guide for the name, and drops all but the first run of an inline text. So it is given
// a copy of the workbook that has been checked, and made plain.

// checkedWorkbook returns that copy, as a zip file without compression.
func checkedWorkbook(s Source, archive *zip.Reader) ([]byte, error) {
	var copied bytes.Buffer
	writer := zip.NewWriter(&copied)
	hasStyles := false
	add := func(name string, content []byte) error {
		hasStyles = hasStyles || name == "xl/styles.xml"
		part, err := writer.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = part.Write(content)
		}
		return err
	}
	for _, file := range archive.File {
		if !strings.HasPrefix(file.Name, "xl/") || !lists.IsAmong(path.Ext(file.Name), ".xml", ".rels") {
			continue
		}
		content, err := readPart(s, file, copied.Len())
		if err == nil {
			content, err = checkedPart(content)
		}
		if err == nil {
			err = add(file.Name, content)
		}
		if err != nil {
			return nil, err
		}
	}
	// Styles are optional, but not to the library.
	if !hasStyles {
		if err := add("xl/styles.xml", []byte("<styleSheet/>")); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return copied.Bytes(), err
}

func readPart(s Source, file *zip.File, held int) ([]byte, error) {
	// The part, its copy and its cells are held together. The zip reader stops at the declared size.
	const copies, surelyTooLarge = 6, 1 << 50
	if err := CheckMemory(copies * (int64(min(file.UncompressedSize64, surelyTooLarge)) + int64(held))); err != nil {
		return nil, err
	}
	member, err := OpenMember(file)
	if err != nil {
		return nil, err
	}
	defer member.Close()
	return io.ReadAll(s.Unpacked(member))
}

// partChecker goes through a part's XML.
type partChecker struct {
	// kept is the content up to done, less what would be misread.
	content, kept []byte
	done          int
	depth         int
	// guideStart is where a phonetic guide starts, and runEnd where an inline text's last run ends, or 0.
	guideStart, runEnd int
	// isShared says that the open cell's value is a position among the shared strings.
	isShared, isInline, isValue bool
}

func checkedPart(content []byte) ([]byte, error) {
	c := partChecker{content: content}
	guard := TokenGuard{R: bytes.NewReader(content), BytesPerEquals: 64, Line: func() int { return 0 }}
	decoder := xml.NewDecoder(&guard)
	for {
		start := int(decoder.InputOffset())
		guard.Gathered = 0
		token, err := decoder.Token()
		end := int(decoder.InputOffset())
		switch token := token.(type) {
		case xml.StartElement:
			err = c.enter(token, start, end)
		case xml.EndElement:
			c.leave(token.Name.Local, start, end)
		case xml.CharData:
			if c.isShared && c.isValue && bytes.HasPrefix(token, []byte("-")) {
				err = errors.New("a shared string has a negative number")
			}
		}
		if errors.Is(err, io.EOF) {
			return append(c.kept, content[c.done:]...), nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func (c *partChecker) drop(start, end int) {
	c.kept = append(c.kept, c.content[c.done:max(start, c.done)]...)
	c.done = end
}

func attribute(element xml.StartElement, name string) (value string) {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			value = attribute.Value
		}
	}
	return value
}

func (c *partChecker) enter(element xml.StartElement, start, end int) error {
	c.depth++
	if c.depth > MaxNesting {
		return TooDeep(0)
	}
	c.isValue = element.Name.Local == "v"
	switch element.Name.Local {
	case "sst":
		// The library makes room for so many strings, of 16 bytes.
		count, _ := strconv.ParseInt(attribute(element, "count"), 10, 48)
		return CheckMemory(16 * count)
	case "c":
		c.isShared = c.isShared || attribute(element, "t") == "s"
	case "is":
		c.isInline = true
	case "rPh":
		c.guideStart = start
	case "t":
		if c.runEnd > 0 && c.guideStart == 0 && !bytes.HasSuffix(c.content[:end], []byte("/>")) {
			c.drop(c.runEnd, end)
		}
	}
	return nil
}

func (c *partChecker) leave(name string, start, end int) {
	c.depth--
	switch name {
	case "c":
		c.isShared = false
	case "is":
		c.isInline = false
		c.runEnd = 0
	case "rPh":
		c.drop(c.guideStart, end)
		c.guideStart = 0
	case "t":
		// An element that closes itself has an end of no length.
		if c.isInline && c.guideStart == 0 && end > start {
			c.runEnd = start
		}
	}
}
