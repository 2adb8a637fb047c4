package download

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// docs/data.md states these figures.
const (
	// mostTries counts tries in a row that get no further. Their pauses add up to about half a
	// minute: enough for a server to restart, and not too long to wait for one that is gone.
	mostTries = 6
	// longestPause bounds Retry-After. It outlasts a rate limit that is counted by the minute;
	// beyond it the user is better served by an error than by a command that seems to hang.
	longestPause = 5 * time.Minute
)

// Tests lower these.
var (
	// patience is how long a server may send nothing.
	patience = time.Minute
	// firstPause doubles with each try that gets no further.
	firstPause = time.Second
)

var (
	errChecksum = errors.New("the checksum is wrong, so this is not the published file")
	errTooLarge = errors.New("the server sends far more than the data set has")
	errBroken   = errors.New("the connection broke before the end of the file")
)

// transfer brings one file from address to path, going on from what is there.
type transfer struct {
	Options
	address, path string
	// finished counts the bytes of the set's earlier files, and limit bounds those of all.
	finished, limit int64
	// isInDoubt says that wrong content need not be the server's: the file was put together
	// from several answers, or came in one that did not give its length.
	isInDoubt bool
}

// sizeOf is 0 if there is no file.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// getVerified removes content that proves wrong, and starts again at most once. The checksum
// does the work of If-Range, and also holds when the next run uses another mirror.
func (t *transfer) getVerified(ctx context.Context, sha256 string) error {
	if checksum(t.path) == sha256 {
		return nil
	}
	for isFirst := true; ; isFirst = false {
		err := t.getWithRetries(ctx)
		if err == nil && checksum(t.path) != sha256 {
			err = errChecksum
		}
		isWrong := errors.Is(err, errChecksum) || errors.Is(err, errTooLarge)
		if isWrong || sizeOf(t.path) == 0 {
			_ = os.Remove(t.path)
		}
		if !isWrong || !isFirst || !t.isInDoubt {
			return err
		}
		t.notice("what has arrived is not the published file; starting that file again")
	}
}

func (t *transfer) getWithRetries(ctx context.Context) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = firstPause
	pauses.Multiplier = 2
	tries := 0
	furthest := sizeOf(t.path)
	try := func() (struct{}, error) {
		err := t.get(ctx)
		// A poor line may break any number of times, as long as the file grows.
		size := sizeOf(t.path)
		if size > furthest {
			tries = 0
			furthest = size
			pauses.Reset()
		}
		tries++
		switch {
		case err == nil:
		case isLasting(err):
			err = backoff.Permanent(err)
		case tries == mostTries:
			err = backoff.Permanent(fmt.Errorf("%w, after %d tries", err, tries))
		}
		return struct{}{}, err
	}
	tell := func(err error, pause time.Duration) {
		t.notice("%v; trying again in %.1f s", err, pause.Seconds())
	}
	// A large file on a slow line takes longer than the library's usual limit of time.
	_, err := backoff.Retry(ctx, try,
		backoff.WithBackOff(pauses), backoff.WithNotify(tell), backoff.WithMaxElapsedTime(0))
	return err
}

// isLasting recognises the failures that another try would only repeat.
func isLasting(err error) bool {
	refused, isRefused := errors.AsType[refusal](err)
	if isRefused {
		return !refused.isPassing() || refused.pause > longestPause
	}
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	if isLookup {
		return lookup.IsNotFound
	}
	_, isLocal := errors.AsType[*fs.PathError](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return isLocal || isUntrusted || errors.Is(err, http.ErrSchemeMismatch) || errors.Is(err, errTooLarge)
}

// get makes one request, for the bytes that are missing.
func (t *transfer) get(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stalled := fmt.Errorf("the server sent nothing for %v", patience)
	stall := time.AfterFunc(patience, func() { stop(stalled) })
	defer stall.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, t.address, nil)
	if err != nil {
		return err
	}
	// Otherwise a server that calls a .tar.gz file "encoded" has it unpacked on the way.
	request.Header.Set("Accept-Encoding", "identity")
	have := sizeOf(t.path)
	if have > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	}
	response, err := http.DefaultClient.Do(request)
	if errors.Is(err, io.EOF) {
		return errBroken
	} else if err != nil {
		// The outer error only repeats the address.
		return cmp.Or(context.Cause(ctx), errors.Unwrap(err), err)
	}
	defer response.Body.Close()

	var start, total int64
	status := response.StatusCode
	switch {
	case status == http.StatusOK:
		// A server may ignore Range, and then sends the file from its start.
		t.isInDoubt = response.ContentLength < 0
	case status == http.StatusPartialContent:
		t.isInDoubt = true
		// What cannot be parsed stays 0, as for a total of "*". The checksum has the last word.
		_, _ = fmt.Sscanf(response.Header.Get("Content-Range"), "bytes %d-%d/%d", &start, new(int64), &total)
		if start < 0 || start > have {
			_ = os.Remove(t.path)
			return errors.New("the server sends another part of the file than was asked for")
		}
	case status == http.StatusRequestedRangeNotSatisfiable && have > 0:
		// The server has no more, so the file is either whole or wrong.
		t.isInDoubt = true
		return nil
	default:
		return refusal{status: status, pause: requestedPause(response.Header)}
	}
	err = t.receive(response.Body, start, stall)
	if errors.Is(err, io.ErrUnexpectedEOF) || err == nil && sizeOf(t.path) < total {
		return errBroken
	} else if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

// receive writes body to the file, in place of all from start on.
func (t *transfer) receive(body io.Reader, start int64, stall *time.Timer) error {
	file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	err = file.Truncate(start)
	if err == nil {
		watched := io.TeeReader(body, &meter{transfer: t, bytes: t.finished + start, stall: stall})
		_, err = io.Copy(io.NewOffsetWriter(file, start), watched)
	}
	return cmp.Or(err, file.Close())
}

// meter sees the bytes before they are written. It holds them to the limit, and reports progress.
type meter struct {
	*transfer
	bytes int64
	stall *time.Timer
}

func (m *meter) Write(data []byte) (int, error) {
	m.stall.Reset(patience)
	m.bytes += int64(len(data))
	if m.bytes > m.limit {
		return 0, errTooLarge
	}
	if m.Progress != nil {
		m.Progress(m.bytes)
	}
	return len(data), nil
}

// refusal is an answer without the file.
type refusal struct {
	status int
	// pause is how long the server asks us to stay away, if it is above 0.
	pause time.Duration
}

func (r refusal) isPassing() bool {
	return r.status == http.StatusTooManyRequests || r.status == http.StatusRequestTimeout || r.status >= 500
}

func (r refusal) Error() string {
	answer := fmt.Sprintf("the server answers %d %s", r.status, http.StatusText(r.status))
	if r.pause > longestPause {
		return fmt.Sprintf("%s and asks for a pause of %v", answer, r.pause.Round(time.Second))
	}
	return answer
}

// Unwrap hands the server's pause to the library, which takes it in place of its own.
func (r refusal) Unwrap() error {
	if r.pause <= 0 {
		return nil
	}
	return &backoff.RetryAfterError{Duration: r.pause}
}

// requestedPause reads Retry-After, which is a count of seconds or a date (RFC 9110, 10.2.3).
func requestedPause(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	seconds, err := strconv.ParseUint(value, 10, 32)
	if err == nil {
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	// The server's own clock, if it gives it, is right even where ours is not.
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return until.Sub(now)
}
