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
	TickCSVStart  = "tick,entities,differing,differing_any_field,visible,values,non_finite,median_ulps,p99_ulps,max_ulps,mean_abs,max_abs"
	ChartCSVStart = "series,panel,style,x,y,x2,y2,z\n"
	AuthorStart   = `{"ulplab_author_format":`
	SARIFStart    = "{\n  \"version\": \"2.1.0\",\n  \"properties\": {\"generator\": \"ulplab\"},\n  \"runs\": "
	PatchStart    = "Written by ulplab check, which replaces this file.\n"

	svgStart      = "<?xml version=\"1.0\"?>\n<!-- Drawn by ulplab. -->\n"
	pdfTrailer    = "\ntrailer\n<<\n"
	pdfComment    = "% Drawn by ulplab.\n"
	pngHeaderSize = 33
	pngChunk      = "tEXtSoftware\x00ulplab"
)

// SignPNG names ulplab as an image's software, and gives its resolution, which sets its size in a document.
func SignPNG(image []byte, dpi int) []byte {
	const inchesAMetre, inMetres = 1 / 0.0254, 1
	perMetre := binary.BigEndian.AppendUint32(nil, uint32(float64(dpi)*inchesAMetre+0.5))
	var chunks []byte
	for _, chunk := range [][]byte{[]byte(pngChunk), slices.Concat([]byte("pHYs"), perMetre, perMetre, []byte{inMetres})} {
		chunks = append(binary.BigEndian.AppendUint32(chunks, uint32(len(chunk)-4)), chunk...)
		chunks = binary.BigEndian.AppendUint32(chunks, crc32.ChecksumIEEE(chunk))
	}
	return slices.Insert(image, pngHeaderSize, chunks...)
}

// SignSVG puts a comment after the image's XML declaration.
func SignSVG(image []byte) []byte {
	_, rest, _ := bytes.Cut(image, []byte("\n"))
	return append([]byte(svgStart), rest...)
}

// SignPDF puts a comment in the trailer, where it moves no object.
func SignPDF(image []byte) []byte {
	at := bytes.LastIndex(image, []byte(pdfTrailer))
	if at < 0 {
		return image
	}
	return slices.Insert(image, at+len(pdfTrailer), []byte(pdfComment)...)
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
	if bytes.HasPrefix(head, []byte("%PDF-")) {
		f.Seek(-256, io.SeekEnd) // a shorter file is not ours
		tail, _ := io.ReadAll(f)
		return bytes.Contains(tail, []byte(pdfTrailer+pdfComment))
	}
	head = bytes.ReplaceAll(head, []byte("\r"), nil)
	return slices.ContainsFunc([]string{HTMLStart, MarkdownStart, TickCSVStart, ChartCSVStart, AuthorStart, PatchStart, SARIFStart, svgStart}, func(start string) bool {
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
