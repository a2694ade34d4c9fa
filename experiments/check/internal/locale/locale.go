// Package locale builds a Turkish locale for glibc, so that none need be installed.
package locale

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Name is that of a locale with a decimal comma, and its own upper case of i.
const Name = "tr_TR.UTF-8"

// alphabet is in the order of sorting, with each lower case before its upper case.
const alphabet = "aAbBcCçÇdDeEfFgGğĞhHıIiİjJkKlLmMnNoOöÖpPqQrRsSşŞtTuUüÜvVwWxXyYzZ"

// Build writes the locale into a folder, for LOCPATH.
func Build(ctx context.Context, dir string) error {
	source, characters := filepath.Join(dir, "source"), filepath.Join(dir, "characters")
	err := errors.Join(os.MkdirAll(dir, 0o777), os.WriteFile(source, []byte(definition()), 0o666), os.WriteFile(characters, []byte(characterMap()), 0o666))
	if err != nil {
		return err
	}
	// It complains of the categories that are left to their defaults, so only its files show whether it worked.
	exec.CommandContext(ctx, "localedef", "--force", "--inputfile", source, "--charmap", characters, filepath.Join(dir, Name)).Run()
	_, err = os.Stat(filepath.Join(dir, Name, "LC_NUMERIC"))
	return err
}

func symbol(r rune) string { return fmt.Sprintf("<U%04X>", r) }

// characters returns what is no letter in ASCII, and then the alphabet.
func characters() (all []rune) {
	for r := range rune(128) {
		if !strings.ContainsRune(alphabet, r) {
			all = append(all, r)
		}
	}
	return append(all, []rune(alphabet)...)
}

func characterMap() string {
	var b strings.Builder
	b.WriteString("<code_set_name> UTF-8\n<escape_char> /\n<mb_cur_min> 1\n<mb_cur_max> 6\nCHARMAP\n")
	for _, r := range characters() {
		b.WriteString(symbol(r) + " ")
		for _, one := range []byte(string(r)) {
			fmt.Fprintf(&b, "/x%02x", one)
		}
		b.WriteString("\n")
	}
	return b.String() + "END CHARMAP\n"
}

const categories = `LC_CTYPE
lower %s
upper %s
punct %s
cntrl <U0000>..<U001F>;<U007F>
toupper %s
tolower %s
END LC_CTYPE
LC_COLLATE
order_start forward
%s
UNDEFINED
order_end
END LC_COLLATE
LC_NUMERIC
decimal_point ","
thousands_sep "."
grouping 3;3
END LC_NUMERIC
`

func definition() string {
	var lower, upper, toUpper, toLower, order []string
	for letters := range slices.Chunk([]rune(alphabet), 2) {
		small, capital := symbol(letters[0]), symbol(letters[1])
		lower, upper = append(lower, small), append(upper, capital)
		toUpper, toLower = append(toUpper, "("+small+","+capital+")"), append(toLower, "("+capital+","+small+")")
	}
	for _, r := range characters() {
		order = append(order, symbol(r))
	}
	const punctuation = "<U0021>..<U002F>;<U003A>..<U0040>;<U005B>..<U0060>;<U007B>..<U007E>"
	list := func(items []string) string { return strings.Join(items, ";") }
	return fmt.Sprintf(categories, list(lower), list(upper), punctuation, list(toUpper), list(toLower), strings.Join(order, "\n"))
}
