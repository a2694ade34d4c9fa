package logs_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"math/big"
	"os"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"

	"golang.org/x/text/encoding/unicode"

	"github.com/ulplab/ulplab/data/logs"
)

// Each format is compared with the plainest one, so it must be read right, and
// not just alike on both sides.
func TestChecksumsInAnyDress(t *testing.T) {
	for _, format := range []string{
		"[2025.03.09-14.21.07:412][377]LogNet: Warning: SimFrame: %d, StateHash: 0x%016X\n",
		"hash=%[2]x tick=%[1]d\n",
		"\x1b[32mINFO\x1b[0m \x1b[1mframe\x1b[0m\x1b[2m=\x1b[0m%d \x1b[3mchecksum\x1b[0m=%d\r\n",
		"12:00:01.5 I Unity : Checksum for frame %d is %X\n  at Foo.Bar () [0x0001c] in <a1b2c3d4e5f60718>:0\n",
		"Turn #%d -> CRC64 [%016x] (took 3.2 ms, fps=60)\r",
		"step(%d) digest(%x)\n",
		"render frame 9%[1]d, tick %[1]d/600, state hash %[2]x, remote hash 1234abcd\n",
		`{"level":"info","ts":1.7e9,"msg":"tick %d checksum %x\n"}` + "\n",
		`2025-01-01 INFO sim {"frame_number": %d, "world_hash": "%x"}` + "\n",
		"Saved frame: Frame(%d), checksum: Some(%d)\n",
		"[Player 1] TICK_%d SYNC_HASH:%X\n",
		"--- Tick %d ---\nreceived input for frame 99\n  checksum: %x\n\n",
		"got input for frame 7%[1]d\nadvancing to frame %[1]d\nchecksum %[2]x\n",
		"Checksum: %[2]x\nTick %[1]d done\n",
		"tick %d: %016x\n",
		"[%d] checksum=%x\n",
		"checksum[%d] = %x\n",
		"%d %016x\n",
		"%d,%016x\n",
		"t=%d h=%016x\n",
		"f:%d state:%016x time=12\n",
		"tick %d checksum %dUL\n",
		"tick%d, xxh3 = %016x.\n",
		"iteration = %08d | sha256 = %064x\n",
		`{"Frame":%d,"Checksum":%d,"peer":"A","timestamp":"2025-01-01T00:00:00Z"}` + "\n",
		`{"event":"input","tick":%[1]d,"key":3}` + "\n" + `{"sim":{"step":%[1]d,"crc":"0x%[2]x"}}` + "\n",
		"{\n  \"tick\": %d,\n  \"hash\": \"%x\"\n},\n",
		"{'tick': %d, 'hash': '%x'}\n",
	} {
		text := sums(format, 0, 30, never)
		expect(t, format, settled(t, logs.Options{}, write(t, sums(plainSums, 0, 30, never), text)...), same+"|"+compared(30))
		expect(t, format, answer(t, logs.Options{}, 0, write(t, sums(plainSums, 0, 30, 17), text)...), splitAt(17)+`|"exact":true`)
	}
	for header, row := range map[string]string{
		"Frame #\tState Hash\n":                   "%d\t%x\n",
		"sep=;\nExport;v2\n\nCRC;Step;\n":         "%[2]d;%[1]d;\n",
		"# step checksum\n":                       "%6d  %016x\n",
		",tick,time,checksum\n":                   "%[1]d,%[1]d,0.5%[1]d,=\"%[2]d\"\n",
		"| tick | hash |\n|---|---|\n":            "| %d | %x |\n",
		"frame,tick,player,hash,note\n":           "9%[1]d,%[1]d,1,%[2]x,\"two\nlines, \"\"quoted\"\"\"\n",
		"\"tick\", \"checksum\"\n(count),(hex)\n": "%d.0, \"0x%X\"\n",
	} {
		expect(t, header, answer(t, logs.Options{}, 0, write(t, sums(plainSums, 0, 30, 17), header+sums(row, 0, 30, never))...), splitAt(17)+"|"+compared(30))
	}
}

func TestValuesInAnyDress(t *testing.T) {
	for _, f := range []struct{ header, start, row, end string }{
		{"", "", "tick %[1]d entity%[2]d.x = %.9[3]f\ntick %[1]d entity%[2]d.y = %.9[4]f\ntick %[1]d entity%[2]d.z = %.9[5]f\n", ""},
		{"", "", "[12:00:01] frame=%d id=%d x=%v y=%v z=%v\n", ""},
		{"", "", "step %d body %d: x %.17g y %.17g z %.17g\n", ""},
		{"", "", "Tick %d Actor[%d] X=%x Y=%x Z=%x\n", ""},
		{"", "Dumping frame %d\n", "  Entity(%[2]d:1) (%[3]vf, %[4]vf, %[5]vf)\n", "ping player 1 rtt=4.5\n"},
		{"", "== tick %d ==\n", "Entity %[2]d:\n  x: %[3]v\n  y: %[4]v\n  z: %[5]v\n", ""},
		{"", "tick %d", " ships[%[2]d].x=%.8[3]e ships[%[2]d].y=%.8[4]e ships[%[2]d].z=%.8[5]e", "\n"},
		{"", "", `{"tick":%d,"entity":%d,"x":%v,"y":%v,"z":"%v"}` + "\n", ""},
		{"", `{"tick":%d,"bodies":[`, `{"id":%[2]d,"x":%[3]v,"y":%[4]v,"z":%[5]v},`, "]}\n"},
		{"", `{"tick":%d,"bodies":[`, `{"x":%[3]v,"y":%[4]v,"z":%[5]v},`, "]}\n"},
		{"", `{"frame":%d,"entities":{`, `"%[2]d":{"z":%[5]v,"x":%[3]v,"y":%[4]v},`, "}}\n"},
		{`{"seed":1,"rows":[`, "", `{"step":%d,"id":%d,"x":%v,"y":%v,"z":%v},`, ""},
		{"Z\tY\tX\tEntityID\tFrameIndex\n", "", "%[5]v\t%[4]v\t%[3]v\t%[2]d\t%[1]d\n", "\n"},
		{"LAMMPS (2 Aug 2023)\n  Step id x y z\n", "", "%8d %4d %16.9g %16.9g %16.9g\n", "WARNING: 3 atoms moved far\n"},
		{"tick,id,field,value\n", "", "%[1]d,%[2]d,x,%[3]v\n%[1]d,%[2]d,y,%[4]v\n%[1]d,%[2]d,z,%[5]v\n", ""},
		{"", "ITEM: TIME\n0.5\nITEM: TIMESTEP\n%d\nITEM: NUMBER OF ATOMS\n4\nITEM: BOX BOUNDS pp pp pp\n0 1\n0 1\n0 1\nITEM: ATOMS id x y z\n", "%[2]d %.17[3]g %.17[4]g %.17[5]g\n", ""},
	} {
		text := dump(f.header, f.start, f.row, f.end, never)
		if strings.HasPrefix(f.header, "{") {
			text += "]}\n"
		}
		expect(t, f.row, settled(t, logs.Options{}, write(t, plainDump(never), text)...), same+"|"+compared(12))
		expect(t, f.row, answer(t, logs.Options{MayIgnore: []string{"box", "time", "version", "rtt"}}, 0, write(t, plainDump(7), text)...), splitAt(7)+`|"differences":[{"entity":"2","field":"y"|"ulps":1,"kind":"value","a_at":{"file":"a","line":32}|"difference_count":1,|"reconverged_tick":8`)
	}
}

func TestVectorsAndBits(t *testing.T) {
	bitsDump := func(header, row string) string {
		return header + each(0, 48, func(i int) string {
			x, y, z := state(i/4, i%4, never)
			return fmt.Sprintf(row, i/4, i%4, math.Float32bits(x), math.Float32bits(y), math.Float32bits(z))
		})
	}
	commas := func(text string) string { return strings.ReplaceAll(text, ".", ",") }
	vectors := dump("tick,id,pos.x,pos.y,pos.z\n", "", "%d,%d,%v,%v,%v\n", "", 7)
	for name, pair := range map[string][2]string{
		"0x":        {plainDump(7), bitsDump("tick,id,x,y,z\n", "%d,%d,%#08x,%#08x,%#08x\n")},
		"no 0x":     {plainDump(7), bitsDump("tick,id,x,y,z\n", "%d,%d,%08x,%08x,%08x\n")},
		"decimal":   {plainDump(7), bitsDump("tick,id,x_bits,yBits,zbits\n", "%d,%d,%d,%d,%d\n")},
		"in a log":  {plainDump(7), bitsDump("", "tick %d entity %d x=%08X y=0x%08X z=1.5 (0x%08X)\n")},
		"commas":    {plainDump(7), commas(dump("", "", "tick %d entity %d x = %v, y = %v, z = %v\n", "", never))},
		"tuple":     {vectors, dump("", "", "tick %d entity %d pos=(%v,%v,%v)\n", "", never)},
		"German":    {vectors, commas(dump("", "", "tick %d entity %d pos=(%v, %v, %v)\n", "", never))},
		"Unreal":    {vectors, dump("", "", "Frame %d Actor %d Pos=(X=%v Y=%v Z=%v)\n", "", never)},
		"Rust":      {vectors, dump("", "", "tick=%d entity=%d pos: Vec3 { x: %v, y: %v, z: %v }\n", "", never)},
		"glam":      {vectors, dump("", "", "tick=%d entity=%d pos: Vec3(%v, %v, %v)\n", "", never)},
		"bare":      {vectors, dump("", "", "tick %d body %d pos %v %v %v\n", "", never)},
		"JSON list": {vectors, dump("", "", `{"tick":%d,"id":%d,"pos":[%v,%v,%v]}`+"\n", "", never)},
	} {
		expect(t, name, answer(t, logs.Options{}, 0, write(t, pair[0], pair[1])...), splitAt(7)+`|"differences":[{"entity":"2"|y","a"|"ulps":1,"kind"|"difference_count":1,|"reconverged_tick":8`)
	}
}

func TestChecksumsOfEveryWidthAndSign(t *testing.T) {
	for _, bits := range []uint{16, 32, 64, 128, 256} {
		print := func(radix int, signed bool, off int) string {
			return "tick,hash\n" + each(0, 40, func(tick int) string {
				n := new(big.Int)
				for i := range 4 {
					n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(sum(4*tick+i)))
				}
				n.Rsh(n, 256-bits)
				if tick == off {
					n.SetBit(n, int(bits)-2, n.Bit(int(bits)-2)^1)
				}
				if signed && n.Bit(int(bits)-1) == 1 {
					n.Sub(n, new(big.Int).Lsh(big.NewInt(1), bits))
				}
				return fmt.Sprintf("%d,%s\n", tick, n.Text(radix))
			})
		}
		for _, other := range []string{print(10, false, 9), print(10, true, 9), print(16, true, 9)} {
			expect(t, fmt.Sprint(bits, other[:60]), answer(t, logs.Options{}, 0, write(t, print(16, false, never), other)...), splitAt(9)+`|"reconverged_tick":10`)
		}
	}
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Write([]byte(text))
	w.Close()
	return out.String()
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
		text, _ = unicode.UTF16(order, mark).NewEncoder().String(text)
		return text
	}
	for _, text := range []string{sums(plainSums, 0, 12, never), plainDump(never), sums(`{"tick":%d,"hash":%d}`+"\n", 0, 12, never)} {
		for name, saved := range map[string]string{
			"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"), "CRCRLF": strings.ReplaceAll(text, "\n", "\r\r\n"),
			"BOM": "\uFEFF" + text, "UTF-16LE": utf16(unicode.LittleEndian, unicode.UseBOM, text), "UTF-16BE": utf16(unicode.BigEndian, unicode.UseBOM, text),
			"gzip": gzipped(text), "both": gzipped(utf16(unicode.LittleEndian, unicode.UseBOM, text)), "no last line end": strings.TrimSpace(text),
			"fence": "```\n" + text + "```", "blank lines": strings.ReplaceAll(text, "\n", "\n \n"), "zeros": text + "\x00\x00\x00",
		} {
			expect(t, name+text[:9], answer(t, logs.Options{}, 0, write(t, text, saved)...), same+"|"+compared(12))
			expect(t, name+text[:9], answer(t, logs.Options{Stdin: strings.NewReader(saved)}, 0, write(t, text)[0], "-"), same+"|"+compared(12))
		}
	}
}

// A file that is cut at any byte is inconclusive, unless it is cut exactly between two entities.
// Then the answer says that it may have been.
func TestNoCutLooksLikeADivergence(t *testing.T) {
	for _, text := range []string{
		sums(plainSums, 0, 14, never), sums("tick %d hash %d\n", 0, 14, never), sums("hash=%[2]x tick=%[1]d\n", 0, 14, never),
		sums("frame %d\nchecksum %x\n", 0, 14, never), "tick,hash\n" + sums("%d,%d\n", 0, 14, never), sums(`{"tick":%d,"hash":%d}`+"\n", 0, 14, never),
		plainDump(never), dump("", "", "tick %d entity %d x=%v y=%v z=%v\n", "", never), dump("x y z id step\n", "", "%.8[3]e %.8[4]e %.8[5]e %[2]d %[1]d\n", "", never),
		dump("", "ITEM: TIMESTEP\n%d\nITEM: NUMBER OF ATOMS\n4\nITEM: ATOMS id x y z\n", "%[2]d %.17[3]g %.17[4]g %.8[5]e\n", "", never),
	} {
		paths := write(t, text, "")
		for end := len(text) - testenv.Pick(50, 170); end < len(text)-1; end++ {
			os.WriteFile(paths[1], []byte(text[:end]), 0o666)
			if got := answer(t, logs.Options{}, 0, paths...); !strings.Contains(got, inconclusive) && !strings.Contains(got, "cut off there is unknown") {
				t.Errorf("cut after %q: %s", text[end-50:end], gist(got))
				break
			}
		}
	}
	packed := gzipped(sums(plainSums, 0, 3000, never))
	expect(t, "gzip", answer(t, logs.Options{}, 0, write(t, packed, packed[:len(packed)/2])...), inconclusive+"|gzip data is cut off")
}
