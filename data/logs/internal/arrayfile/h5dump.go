package arrayfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/words"
)

// zeroedHeap is for an array that was never written and has no fill value. h5dump gives it as it finds its own memory.
const zeroedHeap = "GLIBC_TUNABLES=glibc.malloc.perturb=255:glibc.malloc.tcache_count=0"

// h5dump runs that program on a file, and returns what it prints.
func h5dump(ctx context.Context, path string, args ...string) (ddl, error) {
	path, err := filepath.Abs(path) // so that it is no option
	if err != nil {
		return nil, err
	}
	always := []string{"--escape", "--noindex", "--width=0", "--format=%.17g", "--no-compact-subset"}
	cmd := exec.CommandContext(ctx, "h5dump", slices.Concat(always, args, []string{path})...)
	cmd.Env = append(os.Environ(), "HDF5_USE_FILE_LOCKING=FALSE", "LC_ALL=C", zeroedHeap)
	var complaints bytes.Buffer
	out := &boundedBuffer{room: 16 * maxHeaderBytes}
	cmd.Stdout, cmd.Stderr = out, &complaints
	err = cmd.Run()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("it is an HDF5 or NetCDF-4 file, which is read through the program h5dump; install hdf5-tools with apt, or hdf5 with dnf, conda or Homebrew")
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case out.room < 0:
		return nil, errors.New("its attributes and strings take more than the limit of 1 GiB as text")
	case err != nil || strings.Contains(complaints.String(), "h5dump error"):
		first, _, _ := strings.Cut(strings.TrimSpace(complaints.String()), "\n")
		first = words.Printable(strings.ReplaceAll(cmp.Or(first, fmt.Sprint(err)), path, filepath.Base(path)))
		return nil, fmt.Errorf("h5dump cannot read it (%.200s): it is cut off or damaged, or is compressed by a filter that h5dump lacks, such as lzf", first)
	}
	return parseDDL(out.text.String())
}

// boundedBuffer fails once it has no room left, which ends the program that writes to it.
type boundedBuffer struct {
	text strings.Builder
	room int
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	b.room -= len(p)
	if b.room < 0 {
		return 0, bytes.ErrTooLarge
	}
	return b.text.Write(p)
}

// extraction is some datasets of a file. h5dump writes their cells one after the other, with no padding.
type extraction struct {
	store
	datasets []string // as options
	size     int64
}

func newExtraction(path string) *extraction {
	e := new(extraction)
	e.open = func(ctx context.Context) (storage, error) {
		unpacked, err := newTempFile()
		if err != nil {
			return nil, err
		}
		defer unpacked.unlink()
		_, err = h5dump(ctx, path, append([]string{"--onlyattr=0", "--binary=FILE", "--output=" + unpacked.Name()}, e.datasets...)...)
		if info, statErr := unpacked.Stat(); err == nil && (statErr != nil || info.Size() != e.size) {
			err = fmt.Errorf("h5dump did not write the %d bytes of its arrays to the temporary folder, which TMPDIR sets", e.size)
		}
		if err != nil {
			unpacked.Close()
			return nil, err
		}
		return unpacked, nil
	}
	return e
}

// add returns where a dataset of a size will start.
func (e *extraction) add(name string, size int64) (offset int64) {
	if size > 0 {
		e.datasets = append(e.datasets, "--dataset=/"+name)
	}
	offset, e.size = e.size, plus(e.size, size)
	return offset
}

// inMemory is the storage of strings, which h5dump gives as text.
type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }

// setStrings makes a variable an array of strings. Zeros pad them to one width.
func (v *Variable) setStrings(texts ddl) error {
	width := 1
	for _, t := range texts {
		width = max(width, len(t.text))
	}
	if Cells(v.Dims) != int64(len(texts)) {
		return errDDL
	}
	if times(int64(len(texts)), int64(width)) > MaxSliceBytes {
		return fmt.Errorf("the strings of %s take more than the limit of %d MiB", v.Name, MaxSliceBytes>>20)
	}
	raw := make([]byte, len(texts)*width)
	for i, t := range texts {
		copy(raw[i*width:], t.text)
	}
	v.Element, v.strides = Element{Kind: Bytes, Size: int64(width)}, rowMajor(v.Dims, int64(width))
	v.store = &store{func(context.Context) (storage, error) { return inMemory{bytes.NewReader(raw)}, nil }}
	return nil
}
