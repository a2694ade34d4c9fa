package arrayfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"
)

// isNPZ reports whether head starts a zip archive whose first file is an array.
func isNPZ(head []byte) bool {
	const nameLengthAt, nameAt = 26, 30
	if len(head) < nameAt || !bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		return false
	}
	nameEnd := nameAt + int(binary.LittleEndian.Uint16(head[nameLengthAt:]))
	return nameEnd <= len(head) && bytes.HasSuffix(head[:nameEnd], []byte(".npy"))
}

func openNPZ(_ context.Context, file plainFile) (*Dataset, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, fmt.Errorf("it starts as a NumPy archive does, but is cut off or damaged: %w", err)
	}
	d, unpacked := &Dataset{Kind: "NumPy archive"}, int64(0)
	for i, entry := range archive.File {
		name, isArray := strings.CutSuffix(entry.Name, ".npy")
		if !isArray {
			d.Unread = append(d.Unread, Unread{name, "no array"})
			continue
		}
		size := int64(min(entry.UncompressedSize64, math.MaxInt64))
		unpacked = plus(unpacked, size)
		content, err := entry.Open()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
		end, err := d.addNPY(name, content, size, entryStore(file.path, i))
		content.Close()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
		d.Stray += size - end
	}
	return d, file.checkInflation(unpacked)
}

// entryStore unpacks file i of an archive, which verifies its checksum before any value is used.
func entryStore(path string, i int) *store {
	return &store{func(ctx context.Context) (storage, error) {
		archive, err := zip.OpenReader(path)
		if err != nil {
			return nil, err
		}
		defer archive.Close()
		if i >= len(archive.File) {
			return nil, io.EOF
		}
		content, err := archive.File[i].Open()
		if err != nil {
			return nil, err
		}
		defer content.Close()
		unpacked, err := newTempFile()
		if err != nil {
			return nil, err
		}
		unpacked.unlink()
		for err == nil {
			_, err = io.CopyN(unpacked, content, 16<<20)
			err = cmp.Or(err, ctx.Err())
		}
		if err != io.EOF {
			unpacked.Close()
			return nil, fmt.Errorf("%s cannot be unpacked: %w", archive.File[i].Name, err)
		}
		return unpacked, nil
	}}
}
