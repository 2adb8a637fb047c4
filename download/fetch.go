package download

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

// Options has a zero value that works.
type Options struct {
	// Mirror is the address of a folder that has the same files as the set's home.
	Mirror string
	// Progress is told how many bytes have arrived, with those of earlier runs.
	Progress func(bytes int64)
	// Notice is told why the download waits or starts again.
	Notice func(message string)
}

// Validate reports a mirror that is no web address.
func (o Options) Validate() error {
	address, err := url.Parse(o.Mirror)
	isWeb := err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
	if o.Mirror != "" && !isWeb {
		return fault.Unusablef("Options.Mirror is no web address: give one that starts with https:// or http://")
	}
	return nil
}

func (o Options) notice(format string, values ...any) {
	if o.Notice != nil {
		o.Notice(fmt.Sprintf(format, values...))
	}
}

// Fetch puts the set into the cache, in place of a damaged copy. Every file must have its
// checksum. What has arrived when it fails stays beside the set's folder, and the next call
// goes on from there. If ctx ends, it returns ctx's error.
func (s Set) Fetch(ctx context.Context, cache string, options Options) error {
	source, err := url.Parse(cmp.Or(options.Mirror, s.Home))
	if err := cmp.Or(options.Validate(), err); err != nil {
		return err
	}
	// Report a cache that cannot be written before anything is downloaded.
	trial, err := atomicfile.CreateFolder(s.folder(cache))
	if err != nil {
		return err
	}
	trial.Discard()

	parts, release, err := s.claimParts(ctx, cache, options)
	if err != nil {
		return err
	}
	defer release()
	// Another process may have fetched the set while this one waited.
	if !s.isIn(cache) {
		err = s.fetchParts(ctx, source, parts, options)
		if err == nil {
			err = s.install(ctx, parts, cache)
		}
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	// The set is whole, so parts that cannot be removed only take space.
	_ = os.RemoveAll(parts)
	return nil
}

// claimParts returns a folder for unfinished files, in which no other process writes until
// release is called. The system frees the lock of a process that is killed.
func (s Set) claimParts(ctx context.Context, cache string, options Options) (parts string, release func(), err error) {
	// Short beside any download, and few enough requests for a file server.
	const lockPoll = 200 * time.Millisecond
	parts = s.folder(cache) + ".hyptool-partial"
	// The file stays: if it were removed, two processes could each lock one of that name.
	// NFS locks only a file that is open for writing.
	lock := flock.New(filepath.Join(cache, "."+s.Name+".hyptool-lock"),
		flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	isLocked, err := lock.TryLock()
	if err == nil && !isLocked {
		options.notice("waiting for another hyptool that is downloading this set")
		_, err = lock.TryLockContext(ctx, lockPoll)
	}
	if err != nil && ctx.Err() != nil {
		return "", nil, ctx.Err()
	}
	if err != nil {
		// Some cluster file systems have no locks. A folder for this run alone needs none.
		parts, err = os.MkdirTemp(cache, filepath.Base(parts)+"-")
		return parts, func() { _ = os.RemoveAll(parts) }, err
	}
	err = os.MkdirAll(parts, 0o777)
	if err != nil {
		_ = lock.Unlock()
		return "", nil, err
	}
	return parts, func() {
		// This removes the folder only if nothing has arrived.
		_ = os.Remove(parts)
		_ = lock.Unlock()
	}, nil
}

// partIn is where the file grows. No reader takes that name for the file itself.
func (f file) partIn(parts string) string { return filepath.Join(parts, f.name+".part") }

// fetchParts leaves every file of the set in parts, whole and with its checksum.
func (s Set) fetchParts(ctx context.Context, source *url.URL, parts string, options Options) error {
	// Megabytes is only a rounded figure, so allow twice as much.
	limit := 2e6 * int64(s.Megabytes)
	var finished int64
	for _, f := range s.files {
		address := source.JoinPath(f.name)
		t := transfer{Options: options, address: address.String(), path: f.partIn(parts), finished: finished, limit: limit}
		err := t.getVerified(ctx, f.sha256)
		if err != nil {
			return fmt.Errorf("%s: %w", address.Redacted(), err)
		}
		finished += sizeOf(t.path)
	}
	return nil
}

// install makes the set's folder from verified parts. It leaves them as they are, so that a
// full disk or an interrupt at this point costs no second download.
func (s Set) install(ctx context.Context, parts, cache string) error {
	folder, err := atomicfile.CreateFolder(s.folder(cache))
	if err != nil {
		return err
	}
	defer folder.Discard()
	for _, f := range s.files {
		if f.members == nil {
			err = copyFile(f.partIn(parts), filepath.Join(folder.Draft, f.name))
		} else {
			err = extract(ctx, f.partIn(parts), folder.Draft, f.members)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	var names []string
	for _, f := range s.kept() {
		names = append(names, f.name)
	}
	err = folder.Commit(names...)
	// Where there are no locks, another process may have finished first.
	if err != nil && !s.isIn(cache) {
		return err
	}
	return nil
}

func copyFile(from, to string) error {
	content, err := os.Open(from)
	if err != nil {
		return err
	}
	defer content.Close()
	return save(to, content)
}

func save(path string, content io.Reader) error {
	file, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := io.Copy(file, content); err != nil {
		return err
	}
	return file.Commit()
}

// extract puts the members into folder. It takes only regular files that are
// listed, under names of our own, so nothing in an archive can lead elsewhere.
func extract(ctx context.Context, archive, folder string, members []member) error {
	packed, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	files := tar.NewReader(unpacked)
	wanted := slices.Clone(members)
	for len(wanted) > 0 {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("the archive lacks %s", wanted[0].path)
		} else if err != nil {
			return err
		}
		at := slices.IndexFunc(wanted, func(m member) bool {
			return m.path == path.Clean(header.Name) && (m.bytes == 0 || m.bytes == header.Size)
		})
		if at < 0 || header.Typeflag != tar.TypeReg {
			continue
		}
		if err := save(filepath.Join(folder, path.Base(wanted[at].path)), files); err != nil {
			return err
		}
		wanted = slices.Delete(wanted, at, at+1)
	}
	return nil
}
