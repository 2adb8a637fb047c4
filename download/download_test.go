package download

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func archiveOf(headers ...tar.Header) []byte {
	var out bytes.Buffer
	packer := gzip.NewWriter(&out)
	files := tar.NewWriter(packer)
	for _, header := range headers {
		_ = files.WriteHeader(&header)
		_, _ = files.Write(make([]byte, header.Size))
	}
	_, _ = files.Close(), packer.Close()
	return out.Bytes()
}

// servedSet has a plain file and an archive, at a server on loopback that send answers for the archive.
func servedSet(t *testing.T, archive []byte, send http.HandlerFunc) Set {
	mux := http.NewServeMux()
	mux.HandleFunc("/plain", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "text") })
	mux.HandleFunc("/packed.tar.gz", send)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	sum := func(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
	return Set{Name: "set", Home: server.URL, Megabytes: 1, files: []file{
		{name: "plain", sha256: sum([]byte("text"))},
		{"packed.tar.gz", sum(archive), []member{{"top/wanted", 3}}},
	}}
}

func sending(content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(content)
	}
}

func wantFiles(t *testing.T, root string, want ...string) {
	t.Helper()
	got := []string{}
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, _ error) error {
		got = append(got, path)
		return nil
	})
	if !slices.Equal(got[1:], want) {
		t.Fatalf("the folder holds %q, want %q", got[1:], want)
	}
}

func TestFetchKeepsOnlyWhatIsListedAndMendsIt(t *testing.T) {
	archive := archiveOf(tar.Header{Name: "../../outside", Size: 1}, tar.Header{Name: "top/other", Size: 1}, tar.Header{Name: "./top/wanted", Size: 3})
	set, root, received := servedSet(t, archive, sending(archive)), t.TempDir(), int64(0)
	cache := filepath.Join(root, "cache")
	for _, spoiled := range []string{"plain", "wanted"} {
		if set.isIn(cache) {
			t.Fatal("the set is not whole, and counts as downloaded")
		}
		if err := set.Fetch(t.Context(), cache, Options{Progress: func(bytes int64) { received = bytes }}); err != nil || !set.isIn(cache) || received != int64(4+len(archive)) {
			t.Fatal(err, received)
		}
		wantFiles(t, root, "cache", "cache/"+lockName, "cache/set", "cache/set/plain", "cache/set/wanted")
		if err := os.WriteFile(filepath.Join(set.folder(cache), spoiled), []byte("next"), 0o666); err != nil || set.isIn(cache) {
			t.Fatal(spoiled, err)
		}
	}
}

// The archive's own bytes are kept only if they are right. The plain file always is.
func TestFailureLeavesNoSet(t *testing.T) {
	link := archiveOf(tar.Header{Name: "top/wanted", Typeflag: tar.TypeSymlink, Linkname: "../plain"})
	for want, c := range map[string]struct {
		send     http.HandlerFunc
		requests int
		isKept   bool
	}{
		"404 Not Found":           {send: http.NotFound, requests: 1},
		"403 Forbidden":           {send: answering(http.StatusForbidden, "1"), requests: 1},
		"checksum is wrong":       {send: sending([]byte("<html>Please log in")), requests: 1},
		"far more":                {send: serving(make([]byte, 3e6)), requests: 1},
		"lacks top/wanted":        {send: sending(link), requests: 1, isKept: true},
		"pause of 1h0m0s":         {send: answering(http.StatusTooManyRequests, "3600"), requests: 1},
		"Gateway, after 6 tries":  {send: answering(http.StatusBadGateway, ""), requests: 6},
		"Requests, after 6 tries": {send: answering(http.StatusTooManyRequests, "0"), requests: 6},
		"connection broke":        {send: breaking(link, 0), requests: 6},
		"sent nothing":            {send: stalling(link, 0), requests: 6},
	} {
		t.Run(want, func(t *testing.T) {
			hurry(t, want == "sent nothing")
			cache, server := t.TempDir(), inTurn(c.send)
			set := servedSet(t, link, server.ServeHTTP)
			err := set.Fetch(t.Context(), cache, Options{})
			if err == nil || !strings.Contains(err.Error(), want) || len(server.asked()) != c.requests {
				t.Errorf("got %v after %d requests, want %d", err, len(server.asked()), c.requests)
			}
			kept := []string{lockName, partsName, partsName + "/plain.part"}
			if c.isKept {
				kept = slices.Insert(kept, 2, partName)
			}
			wantFiles(t, cache, kept...)
		})
	}
}

func TestCatalog(t *testing.T) {
	for name, want := range map[string]int{"Cora": 8, "citeseer": 8, "PubMed": 8, "CIFAR-10": 7, "cifar100": 0} {
		set, err := Find(name)
		if len(set.kept()) != want || errors.Is(err, ErrUnusable) != (want == 0) {
			t.Errorf("%s has the files %v: %v", name, set.kept(), err)
		}
	}
}
