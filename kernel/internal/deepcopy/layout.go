package deepcopy

import (
	"fmt"
	"reflect"
	"strings"
)

// Layout spells out a type, and the fields of all that it holds. Bytes can be decoded only as a type with the layout that encoded them.
func Layout[T any]() string {
	var layout strings.Builder
	seen := map[reflect.Type]bool{}
	for waiting := []reflect.Type{reflect.TypeFor[T]()}; len(waiting) > 0; waiting = waiting[1:] {
		t := waiting[0]
		if seen[t] {
			continue
		}
		seen[t] = true
		fmt.Fprintf(&layout, "%v %v ", t, t.Kind())
		switch t.Kind() {
		case reflect.Struct:
			for i := range t.NumField() {
				fmt.Fprintf(&layout, "%s %v ", t.Field(i).Name, t.Field(i).Type)
				waiting = append(waiting, t.Field(i).Type)
			}
		case reflect.Map:
			waiting = append(waiting, t.Key(), t.Elem())
		case reflect.Array:
			fmt.Fprint(&layout, t.Len(), " ")
			fallthrough
		case reflect.Pointer, reflect.Slice:
			waiting = append(waiting, t.Elem())
		}
	}
	return layout.String()
}
