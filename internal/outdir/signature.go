package outdir

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
)

// Each kind of file that ulplab may replace starts in a way of its own.
const (
	HTMLStart     = "<!doctype html>\n<html lang=\"en\" data-generator=\"ulplab\">\n"
	MarkdownStart = "<!-- Written by ulplab, which replaces this file. -->\n"
	TickCSVStart  = "tick,entities,differing,differing_any_field,visible,values,non_finite,median_ulps,p99_ulps,max_ulps,mean_abs,max_abs\n"

	pngHeaderSize = 33
	pngChunk      = "tEXtSoftware\x00ulplab"
)

// SignPNG names ulplab as an image's software.
func SignPNG(image []byte) []byte {
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(pngChunk)-4)), pngChunk...)
	return slices.Insert(image, pngHeaderSize, binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))...)
}

// Signed reports whether the file at path is one that ulplab generated.
func Signed(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 256)) // what cannot be read is not ours
	if bytes.HasPrefix(head[min(len(head), pngHeaderSize+4):], []byte(pngChunk)) {
		return true
	}
	head = bytes.ReplaceAll(head, []byte("\r"), nil)
	return slices.ContainsFunc([]string{HTMLStart, MarkdownStart, TickCSVStart}, func(start string) bool {
		return bytes.HasPrefix(head, []byte(start))
	})
}

// CheckOverwrite returns an error if writing path would destroy a folder, or a
// file that ulplab did not generate.
func CheckOverwrite(path string) error {
	info, err := os.Stat(path)
	if err == nil && (info.IsDir() || info.Mode().IsRegular() && info.Size() > 0 && !Signed(path)) {
		return fmt.Errorf("%s was not written by ulplab, so it will not be replaced", path)
	}
	return nil
}
