package trace

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
)

// manifest is run.json. It is written last, so it marks the trace complete.
type manifest struct {
	Format     int                  `json:"format"`
	Params     data.Params          `json:"params"`
	Provenance data.Provenance      `json:"provenance"`
	Notes      []string             `json:"notes,omitempty"`
	Rows       int64                `json:"rows"` // of the checksums file
	Files      map[string]fileStamp `json:"files"`
	Labels     map[int64]string     `json:"labels,omitempty"`   // as in [data.Log]
	Doubts     []string             `json:"doubts,omitempty"`   // as in [data.Info]
	LeftOut    []string             `json:"left_out,omitempty"` // likewise
	Ignored    []string             `json:"ignored,omitempty"`  // likewise
	Banner     []data.Line          `json:"banner,omitempty"`   // as in [data.Log]
}

type fileStamp struct {
	Size int64  `json:"size"`
	Hash string `json:"xxh3"`
}

// readManifest returns nil, and no error, if dir has no run.json.
func readManifest(dir string) (*manifest, error) {
	path := filepath.Join(dir, manifestFile)
	text, err := textfile.Read(path, maxManifestBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// A later format may give the other keys any shape.
	var version struct{ Format int }
	if json.Unmarshal(text, &version) == nil && version.Format > Format {
		return nil, newer(path, version.Format)
	}
	var m manifest
	if err := json.Unmarshal(text, &m); err != nil {
		return nil, damaged(path, "%v", err)
	}
	if _, listed := m.Files[checksumsFile]; m.Format < 1 || !listed {
		return nil, damaged(path, "it lacks a trace's format version or list of files")
	}
	return &m, nil
}

func (m *manifest) write(dir string) error {
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return outdir.WriteFile(filepath.Join(dir, manifestFile), append(text, '\n'))
}

// verify checks a file's size and hash against the manifest.
func (m *manifest) verify(ctx context.Context, f *os.File, size int64) error {
	want, listed := m.Files[filepath.Base(f.Name())]
	if !listed {
		return damaged(f.Name(), "%s does not list it", manifestFile)
	}
	if size != want.Size {
		return damaged(f.Name(), "it has %d bytes, but %s says %d", size, manifestFile, want.Size)
	}
	var h xxh3.Hasher
	buf := make([]byte, min(size, 256<<10))
	for at := int64(0); at < size; {
		n, err := f.ReadAt(buf[:min(int64(len(buf)), size-at)], at)
		if err == io.EOF {
			return damaged(f.Name(), "it shrank while it was read")
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		h.Write(buf[:n])
		at += int64(n)
	}
	if got := data.NewDigest(h.Sum64()).String(); got != want.Hash {
		return damaged(f.Name(), "its hash is %s, but %s says %.16s", got, manifestFile, want.Hash)
	}
	return nil
}

// folder tells outdir which files are a trace's.
var folder = outdir.Kind{Name: "trace", Marker: manifestFile, InPlace: true, Owned: func(dir string) ([]string, error) {
	m, err := readManifest(dir)
	if m == nil && !errors.Is(err, ErrNewer) {
		var f *batchReader
		f, err = openBatches(context.Background(), filepath.Join(dir, checksumsFile), nil)
		if err == nil {
			f.close()
		}
	}
	switch {
	case err == nil:
		// A report of the old run must not outlive it.
		reports := slices.DeleteFunc([]string{"report.html", "report.md"}, func(name string) bool { return !outdir.Signed(filepath.Join(dir, name)) })
		return append(reports, stateFile, checksumsFile), nil
	case errors.Is(err, ErrNewer):
		return nil, err
	}
	return nil, nil
}}

// IsTrace reports whether dir looks like a trace, complete or not. It does not
// check the files.
func IsTrace(dir string) bool {
	return outdir.Exists(filepath.Join(dir, checksumsFile)) || outdir.Exists(filepath.Join(dir, manifestFile)) ||
		outdir.Exists(filepath.Join(dir, folder.LockName()))
}

// sameParams ignores order, which a tool that reformats JSON may change.
func sameParams(a, b data.Params) bool {
	return len(a) == len(b) && !slices.ContainsFunc(b, func(p data.Param) bool { return !slices.Contains(a, p) })
}
