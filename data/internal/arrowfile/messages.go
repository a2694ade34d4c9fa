package arrowfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

const (
	arrowMagic   = "ARROW1"
	messageStart = 0xFFFFFFFF
	maxBodyBytes = MaxTickBytes + 2*StateBatchBytes
)

// messages splits an Arrow IPC file into its messages, from the front, so that
// it needs no footer. Arrow's own splitter trusts every length that it reads,
// and a false one ends the process; this one bounds them first.
type messages struct {
	file       io.ReaderAt
	at, end    int64
	footer     bool  // the file has one, at end
	footerRoom int64 // the most that a footer for the messages so far could take
	foreign    bool  // another tool wrote it, so its columns may be of any type
	marked     bool  // the end mark was read
	start      int64 // where the schema is
	meta, body []byte
}

func newMessages(file io.ReaderAt, size int64) (*messages, error) {
	m := &messages{file: file, start: 8, at: 8, end: size}
	head := make([]byte, min(size, int64(len(arrowMagic))))
	if _, err := file.ReadAt(head, 0); err != nil {
		return nil, err
	}
	if string(head) != arrowMagic[:len(head)] {
		return nil, errors.New("it does not start as an Arrow file does")
	}
	var tail [4 + len(arrowMagic)]byte
	if size < m.at+int64(len(tail)) {
		return m, nil
	}
	if _, err := file.ReadAt(tail[:], size-int64(len(tail))); err != nil {
		return nil, err
	}
	if string(tail[4:]) == arrowMagic {
		m.end, m.footer = size-int64(len(tail))-int64(binary.LittleEndian.Uint32(tail[:])), true
	}
	return m, nil
}

// Message implements [ipc.MessageReader]. It returns io.EOF at the footer, and
// where a file without one was cut off.
func (m *messages) Message() (*ipc.Message, error) {
	if m.at == m.end {
		return nil, io.EOF
	}
	first, start := m.at == m.start, m.at
	var err error
	m.meta, err = m.read(m.meta, 8, 8)
	if err != nil {
		return nil, err
	}
	token, length := binary.LittleEndian.Uint32(m.meta), int64(binary.LittleEndian.Uint32(m.meta[4:]))
	switch {
	case token == messageStart && length == 0 && (m.at == m.end || m.foreign):
		m.marked = true
		return nil, io.EOF // the end mark that other writers add
	case token != messageStart && !m.footer && (token == 0 || m.end-start <= m.footerRoom):
		return nil, io.EOF // a part of the footer, or blocks that were never written
	case token != messageStart:
		return nil, fmt.Errorf("no batch starts at byte %d", start)
	}
	m.meta, err = m.read(m.meta, length, MaxHeaderBytes)
	if err != nil {
		return nil, err
	}
	root := rootOf(m.meta)
	m.footerRoom += 24
	if first {
		m.footerRoom += length + 256
		if err := checkSchema(child(root, messageHeader), m.foreign); err != nil {
			return nil, err
		}
	} else if err := checkBatch(root); err != nil {
		return nil, err
	}
	m.body, err = m.read(m.body, root.GetInt64Slot(messageBodyLength, 0), maxBodyBytes)
	if err != nil {
		return nil, err
	}
	return ipc.NewMessage(memory.NewBufferBytes(m.meta), memory.NewBufferBytes(m.body)), nil
}

func (m *messages) read(buf []byte, n, limit int64) ([]byte, error) {
	switch {
	case n < 0 || n > limit || m.footer && n > m.end-m.at:
		return buf, fmt.Errorf("the length before byte %d is impossible", m.at)
	case n > m.end-m.at:
		return buf, io.EOF
	}
	buf = slices.Grow(buf[:0], int(n))[:n]
	if _, err := m.file.ReadAt(buf, m.at); err == io.EOF {
		return buf, errors.New("it shrank while it was read")
	} else if err != nil {
		return buf, err
	}
	m.at += n
	return buf, nil
}

func (m *messages) Retain()  {}
func (m *messages) Release() {}
