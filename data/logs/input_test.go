package logs_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data/logs"
)

func TestWhatIsNotText(t *testing.T) {
	log := sums(plainSums, 0, 20, never)
	var noise, counts []byte
	for i := range 500 {
		noise = binary.LittleEndian.AppendUint64(noise, sum(i))
		counts = binary.BigEndian.AppendUint32(counts, uint32(i+40))
	}
	spread := strings.Join(strings.Split(log, ""), "\x00")
	for name, c := range map[string]struct{ text, want string }{
		"noise":                  {string(noise), "it is a binary file"},
		"small integers":         {"step,x\n1,2\n" + string(counts), "it is a binary file"},
		"UTF-16LE with no mark":  {spread + "\x00", "without a byte order mark|iconv -f UTF-16LE"},
		"UTF-16BE with no mark":  {"\x00" + spread, "without a byte order mark|iconv -f UTF-16BE"},
		"a hole from a rotation": {strings.Repeat("\x00", 3000) + "\n" + log, same},
		"zeros after a crash":    {log + strings.Repeat("\x00", 3000), same},
		"Latin-1":                {"d\xE9marrage\n" + log, same},
	} {
		expect(t, name, answer(t, logs.Options{}, 0, write(t, c.text, c.text)...), c.want)
	}
}
