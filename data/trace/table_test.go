package trace

import (
	"bytes"
	"slices"
	"testing"

	"github.com/ulplab/ulplab/data"
)

func TestTheDeprecatedTableCallsStillWork(t *testing.T) {
	var file bytes.Buffer
	err := WriteTable(&file, []TableColumn{{"n", "int"}, {"name", ""}}, [][]string{{"-3", "a"}, {"", "b"}})
	var got []Cell
	_, errRead := ReadTable(bytes.NewReader(file.Bytes()), int64(file.Len()), func(_ []string, cells []Cell) error {
		got = append(got, cells...)
		return nil
	})
	want := []Cell{{Number: data.NewColumn("", []int64{-3}).At(0)}, {Text: "a"}, {}, {Text: "b"}}
	if err != nil || errRead != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v, %v", got, err, errRead)
	}
}
