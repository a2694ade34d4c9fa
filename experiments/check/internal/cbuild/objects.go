package cbuild

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

const (
	archiveStart     = "!<arch>\n"
	thinArchiveStart = "!<thin>\n"
)

// readStart returns the first bytes of a file, or nothing.
func readStart(path string) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, int64(len(archiveStart)))) // a folder has none
	return string(start)
}

func isELF(start string) bool     { return strings.HasPrefix(start, elf.ELFMAG) }
func isArchive(start string) bool { return start == archiveStart || start == thinArchiveStart }

func hashOf(content []byte) string { return fmt.Sprintf("%x", xxh3.Hash128(content).Bytes()) }

// memberHashes returns the hash of each object in an archive.
func memberHashes(path string) (hashes []string, err error) {
	content, err := os.ReadFile(path)
	if bytes.HasPrefix(content, []byte(thinArchiveStart)) {
		return thinMemberHashes(path)
	}
	// A member's header has its name at 0 and its size at 48. Members start at even offsets.
	const headerSize = 60
	for at := len(archiveStart); at+headerSize <= len(content); {
		header, rest := string(content[at:at+headerSize]), content[at+headerSize:]
		size, err := strconv.Atoi(strings.TrimSpace(header[48:58]))
		if err != nil || size < 0 || size > len(rest) {
			return nil, fmt.Errorf("%s is a damaged archive", path)
		}
		name := strings.TrimSpace(header[:16])
		isIndex := name == "/" || name == "//" || name == "/SYM64/"
		if !isIndex {
			hashes = append(hashes, hashOf(rest[:size]))
		}
		at += headerSize + size + size%2
	}
	return hashes, err
}

// thinMemberHashes reads an archive that only names its members.
func thinMemberHashes(path string) (hashes []string, err error) {
	names, err := exec.Command("ar", "t", path).Output()
	for name := range strings.Lines(string(names)) {
		content, err := os.ReadFile(strings.TrimSuffix(name, "\n"))
		if err != nil {
			return nil, err
		}
		hashes = append(hashes, hashOf(content))
	}
	return hashes, err
}

// buildID returns false unless a file is an executable or a shared library. The id is "" if it has none.
func buildID(path string) (id string, isLinked bool) {
	f, err := elf.Open(path)
	if err != nil {
		return "", false
	}
	defer f.Close()
	const headerSize = 16 // three sizes, and "GNU"
	section := f.Section(".note.gnu.build-id")
	if section != nil {
		note, _ := section.Data() // an unread id is none of ours
		id = hex.EncodeToString(note[min(len(note), headerSize):])
	}
	return id, f.Type == elf.ET_EXEC || f.Type == elf.ET_DYN
}
