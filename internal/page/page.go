// Package page is the frame of each HTML file that ulplab writes: one that loads nothing, and that suits a desktop, a phone and paper.
package page

import (
	_ "embed"
	"fmt"
	"html"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/widget"
	"github.com/ulplab/ulplab/internal/words"
)

//go:embed page.css
var commonStyle string

// The policy holds the page to loading nothing, and to running no script but ours, whatever HTML a notebook's cell has shown.
const format = outdir.HTMLStart + `<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data: blob:; connect-src data:; style-src 'unsafe-inline'; script-src %s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>%s</title>
<style>
%s</style>
%s
</head>
<body>
<main>
%s</main>
</body>
</html>
`

// HTML returns a page. The title is plain text, and the style sheet adds to the common one.
func HTML(title, style, body string) []byte {
	return fmt.Appendf(nil, format, widget.Policy(), html.EscapeString(words.Printable(title)), widget.Theme+commonStyle+style, widget.Script(), body)
}
