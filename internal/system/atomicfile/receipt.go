package atomicfile

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Receipt is the path of a hidden file that lists some files beside it with their
// checksums, as sha256sum does. It lets a later run tell that they are our own, and
// unchanged, where their format has no room for a mark.
type Receipt string

// Write lists the files of these names.
func (r Receipt) Write(names ...string) error {
	var text strings.Builder
	for _, name := range names {
		sum, err := Checksum(filepath.Join(filepath.Dir(string(r)), name))
		if err != nil {
			return err
		}
		fmt.Fprintf(&text, "%s  %s\n", sum, name)
	}
	return WriteFile(string(r), []byte(text.String()))
}

// Allows reports whether the file of that name may be replaced without a user's word: if
// there is none, if the receipt lists it as it is, or if it equals its replacement.
func (r Receipt) Allows(name string, replacement io.Reader) bool {
	path := filepath.Join(filepath.Dir(string(r)), name)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return os.IsNotExist(err)
	}
	sum, err := Checksum(path)
	if err != nil {
		return false
	}
	listed, _ := os.ReadFile(string(r))
	if strings.Contains(string(listed), fmt.Sprintf("%s  %s\n", sum, name)) {
		return true
	}
	other, err := checksumOf(replacement)
	return err == nil && other == sum
}

// Checksum returns the SHA-256 of a file, in hexadecimal.
func Checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return checksumOf(file)
}

func checksumOf(content io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, content)
	return hex.EncodeToString(hash.Sum(nil)), err
}
