package server

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ulplab/ulplab/internal/outdir"
)

// ledgerFile has the hash of each notebook as it was last copied.
const ledgerFile = ".ulplab-notebooks.json"

// copyNotebooks brings the notebooks of one folder to another. It replaces a
// file only if that is still an earlier copy, byte for byte. It returns the
// names of all, and of those that were left as the user has them.
func copyNotebooks(from, to string) (all, kept []string, err error) {
	all, err = fs.Glob(os.DirFS(from), "*.ipynb")
	if err != nil || outdir.Same(from, to) {
		return all, nil, err
	}
	hash := func(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
	var earlier map[string]string
	if text, err := os.ReadFile(filepath.Join(to, ledgerFile)); err == nil {
		json.Unmarshal(text, &earlier) // without it, every file counts as edited
	}
	ledger := map[string]string{}
	for _, name := range all {
		shipped, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return nil, nil, err
		}
		ledger[name] = hash(shipped)
		switch have, err := os.ReadFile(filepath.Join(to, name)); {
		case err == nil && hash(have) == ledger[name]:
		case errors.Is(err, fs.ErrNotExist) || err == nil && hash(have) == earlier[name]:
			if err := outdir.WriteFile(filepath.Join(to, name), shipped); err != nil {
				return nil, nil, err
			}
		default:
			kept = append(kept, name)
		}
	}
	text, _ := json.MarshalIndent(ledger, "", "  ") // strings always marshal
	return all, kept, outdir.WriteFile(filepath.Join(to, ledgerFile), text)
}
