package jupyter

import (
	"context"
	"unicode/utf8"
)

// cursor returns a request's position in bytes. Jupyter counts code points.
func (a arguments) cursor() int {
	code := []rune(a.Code)
	return len(string(code[:min(max(a.Cursor, 0), len(code))]))
}

func (s *Server) complete(ctx context.Context, args arguments) object {
	matches, from := s.engine.Complete(ctx, args.Code, args.cursor())
	start, end := utf8.RuneCountInString(args.Code[:from]), utf8.RuneCountInString(args.Code[:args.cursor()])
	names, details := []string{}, []object{}
	for _, m := range matches {
		names = append(names, m.Name)
		details = append(details, object{"text": m.Name, "type": m.Kind, "signature": m.Type, "start": start, "end": end})
	}
	return object{"status": "ok", "matches": names, "cursor_start": start, "cursor_end": end, "metadata": object{"_jupyter_types_experimental": details}}
}

func (s *Server) inspect(ctx context.Context, args arguments) object {
	text, data := s.engine.Inspect(ctx, args.Code, args.cursor()), object{}
	if text != "" {
		data["text/plain"] = text
	}
	return object{"status": "ok", "found": text != "", "data": data, "metadata": object{}}
}
