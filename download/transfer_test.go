package download

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const lockName, partsName, partName = ".set.hyptool-lock", "set.hyptool-partial", partsName + "/packed.tar.gz.part"

var soundArchive = archiveOf(tar.Header{Name: "top/wanted", Size: 3})

// hurry shortens the pauses. Only a test that waits for a stall gets little patience, which a
// busy machine could use up.
func hurry(t *testing.T, isStalling bool) {
	usualPause, usualPatience := firstPause, patience
	t.Cleanup(func() { firstPause, patience = usualPause, usualPatience })
	firstPause = time.Millisecond
	if isStalling {
		patience = 300 * time.Millisecond
	}
}

// turns answers each request with the next handler, and then always with the last.
type turns struct {
	handlers []http.HandlerFunc
	mutex    sync.Mutex
	ranges   []string
}

func inTurn(handlers ...http.HandlerFunc) *turns { return &turns{handlers: handlers} }

func (s *turns) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	handler := s.handlers[min(len(s.ranges), len(s.handlers)-1)]
	s.ranges = append(s.ranges, strings.TrimPrefix(r.Header.Get("Range"), "bytes="))
	s.mutex.Unlock()
	handler(w, r)
}

// asked has the range of each request, which is empty for the whole file.
func (s *turns) asked() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.ranges)
}

// serving honours Range, which sending does not.
func serving(content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}
}

func answering(status int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Date", "Mon, 01 Jan 2001 00:00:00 GMT")
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

// breaking starts as serving does, and hangs up after count bytes.
func breaking(content []byte, count int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		whole := httptest.NewRecorder()
		serving(content)(whole, r)
		w.Header().Set("Content-Length", whole.Header().Get("Content-Length"))
		w.Header().Set("Content-Range", whole.Header().Get("Content-Range"))
		w.WriteHeader(whole.Code)
		_, _ = w.Write(whole.Body.Next(count))
	}
}

func stalling(content []byte, count int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		breaking(content, count)(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
}

// servingPart sends the given range, whichever was asked for.
func servingPart(content []byte, part string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Range", "bytes="+part)
		serving(content)(w, r)
	}
}

// fetchWhole wants the set, and no parts left over.
func fetchWhole(t *testing.T, set Set, cache string) {
	t.Helper()
	err := set.Fetch(t.Context(), cache, Options{})
	if err != nil || !set.isIn(cache) {
		t.Fatal("the set is not whole:", err)
	}
	wantFiles(t, cache, lockName, "set", "set/plain", "set/wanted")
}

func wantAsked(t *testing.T, server *turns, want ...string) {
	t.Helper()
	if !slices.Equal(server.asked(), want) {
		t.Errorf("asked for the ranges %q, want %q", server.asked(), want)
	}
}

func TestPassingFailuresAreOvercome(t *testing.T) {
	type handlers = []http.HandlerFunc
	content := soundArchive
	cut := breaking(content, 10)
	unmeasured := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Transfer-Encoding", "identity")
		_, _ = w.Write(content[:10])
	}
	for name, c := range map[string]struct {
		first handlers
		asked []string
	}{
		"429":              {handlers{answering(429, "")}, []string{"", ""}},
		"5xx":              {handlers{answering(500, ""), answering(503, "soon"), answering(504, "-1")}, []string{"", "", "", ""}},
		"broken":           {handlers{cut}, []string{"", "10-"}},
		"stalled":          {handlers{stalling(content, 10)}, []string{"", "10-"}},
		"broken then busy": {handlers{cut, answering(503, "")}, []string{"", "10-", "10-"}},
		"often broken":     {slices.Repeat(handlers{cut}, 7), []string{"", "10-", "20-", "30-", "40-", "50-", "60-", "70-"}},
		"range ignored":    {handlers{cut, sending(content)}, []string{"", "10-"}},
		"short part":       {handlers{cut, servingPart(content, "10-19")}, []string{"", "10-", "20-"}},
		"earlier part":     {handlers{cut, servingPart(content, "5-")}, []string{"", "10-"}},
		"later part":       {handlers{cut, servingPart(content, "15-")}, []string{"", "10-", ""}},
		"changed file":     {handlers{breaking(make([]byte, 99), 10)}, []string{"", "10-", ""}},
		"cut, no length":   {handlers{unmeasured}, []string{"", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			hurry(t, name == "stalled")
			server := inTurn(append(c.first, serving(content))...)
			fetchWhole(t, servedSet(t, content, server.ServeHTTP), t.TempDir())
			wantAsked(t, server, c.asked...)
		})
	}
}

// The pauses are long, so this test ends only if an interrupt cuts them short.
func TestRetryAfterIsHonouredUntilAnInterrupt(t *testing.T) {
	for retryAfter, want := range map[string]string{"299": "299.0 s", "Mon, 01 Jan 2001 00:04:00 GMT": "240.0 s"} {
		ctx, interrupt := context.WithCancel(t.Context())
		var told string
		set := servedSet(t, soundArchive, answering(http.StatusTooManyRequests, retryAfter))
		err := set.Fetch(ctx, t.TempDir(), Options{Notice: func(message string) {
			told = message
			interrupt()
		}})
		interrupt()
		if !errors.Is(err, context.Canceled) || told != "the server answers 429 Too Many Requests; trying again in "+want {
			t.Errorf("%s: told %q and got %v", retryAfter, told, err)
		}
	}
}

func TestNextRunGoesOnAfterAnInterrupt(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	cache, server := t.TempDir(), inTurn(stalling(soundArchive, 10), serving(soundArchive))
	set := servedSet(t, soundArchive, server.ServeHTTP)
	err := set.Fetch(ctx, cache, Options{Progress: func(bytes int64) {
		if bytes == int64(len("text")+10) {
			interrupt()
		}
	}})
	if !errors.Is(err, context.Canceled) || set.isIn(cache) {
		t.Fatal(err)
	}
	fetchWhole(t, set, cache)
	wantAsked(t, server, "", "10-")
}

func leavePart(t *testing.T, content []byte) (cache string) {
	cache = t.TempDir()
	err := errors.Join(os.Mkdir(filepath.Join(cache, partsName), 0o777), os.WriteFile(filepath.Join(cache, partName), content, 0o666))
	if err != nil {
		t.Fatal(err)
	}
	return cache
}

func TestPartsLeftByAKill(t *testing.T) {
	length := len(soundArchive)
	for name, c := range map[string]struct {
		part  []byte
		asked []string
	}{
		"sound":           {soundArchive[:10], []string{"10-"}},
		"whole":           {soundArchive, nil},
		"corrupt":         {make([]byte, 10), []string{"10-", ""}},
		"whole but wrong": {make([]byte, length), []string{fmt.Sprint(length, "-"), ""}},
		"over the limit":  {make([]byte, 3e6), []string{"3000000-", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			server := inTurn(serving(soundArchive))
			fetchWhole(t, servedSet(t, soundArchive, server.ServeHTTP), leavePart(t, c.part))
			wantAsked(t, server, c.asked...)
		})
	}
}

func TestChecksumAndLimitHoldAcrossParts(t *testing.T) {
	// The last part of the long file is far below the limit, and the whole is above it.
	for want, length := range map[error]int{errChecksum: 100, errTooLarge: 2e6 + 10} {
		cache, server := leavePart(t, make([]byte, length-50)), inTurn(serving(make([]byte, length)))
		err := servedSet(t, soundArchive, server.ServeHTTP).Fetch(t.Context(), cache, Options{})
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		wantAsked(t, server, fmt.Sprint(length-50, "-"), "")
		wantFiles(t, cache, lockName, partsName, partsName+"/plain.part")
	}
}

// Each Fetch opens the lock for itself, so goroutines exclude each other as processes do.
func TestTwoAtOnceDownloadOnce(t *testing.T) {
	isAsked, isWaiting := make(chan struct{}), make(chan struct{})
	server := inTurn(func(w http.ResponseWriter, r *http.Request) {
		close(isAsked)
		select {
		case <-isWaiting:
			serving(soundArchive)(w, r)
		case <-r.Context().Done():
		}
	}, serving(soundArchive))
	cache, set := t.TempDir(), servedSet(t, soundArchive, server.ServeHTTP)
	first := make(chan error, 1)
	go func() { first <- set.Fetch(t.Context(), cache, Options{}) }()
	<-isAsked

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	err := set.Fetch(ctx, cache, Options{Notice: func(string) { interrupt() }})
	if !errors.Is(err, context.Canceled) {
		t.Fatal("an interrupt while waiting gave", err)
	}
	err = set.Fetch(t.Context(), cache, Options{Notice: func(string) { close(isWaiting) }})
	err = errors.Join(err, <-first)
	if err != nil {
		t.Fatal(err)
	}
	wantAsked(t, server, "")
	wantFiles(t, cache, lockName, "set", "set/plain", "set/wanted")
}

func TestFetchWorksWithoutLocks(t *testing.T) {
	hurry(t, false)
	cache, server := t.TempDir(), inTurn(breaking(soundArchive, 10), serving(soundArchive))
	// A folder cannot be opened for writing, so it cannot be locked.
	err := os.Mkdir(filepath.Join(cache, lockName), 0o777)
	if err != nil {
		t.Fatal(err)
	}
	fetchWhole(t, servedSet(t, soundArchive, server.ServeHTTP), cache)
	wantAsked(t, server, "", "10-")
}

func TestUntrustedServerIsNotTriedAgain(t *testing.T) {
	hurry(t, false)
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	options := Options{Mirror: server.URL, Notice: func(message string) { t.Error(message) }}
	err := servedSet(t, soundArchive, http.NotFound).Fetch(t.Context(), t.TempDir(), options)
	if err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Error(err)
	}
}
