// Package detmath64 has elementary functions on float64 that give the same bits
// on every platform.
//
// To start, replace math.Sin(x) with detmath64.Sin(x), and so for the other
// functions here. They have the names, signatures and special cases of package
// math. Keep math for Sqrt, Abs, Floor, Mod and the like, whose results IEEE 754
// defines to the bit.
//
// Every result is less than 1 ULP from the true value, though not always the
// nearest float64. A true value that a float64 can hold is returned exactly.
// Every NaN returned has the bits of math.NaN().
//
// The functions use only integer operations and the float64 operations
// + - * / and square root. Every product is wrapped in a conversion, which stops
// the compiler from fusing it with a sum. The caller's own arithmetic needs the
// same care: write float64(a*detmath64.Sin(x)) + b.
package detmath64

//go:generate go run ./internal/gen

// Rules for this package, which its tests check:
//
//   - Every product is wrapped in float64(...). So is every quotient by a
//     constant, which the compiler may turn into a product.
//   - Every exported function is marked go:noinline, so that a product in a
//     caller's argument cannot fuse with a sum here.
//   - No float is converted to an integer, except through its bits.
//   - No NaN comes from arithmetic, where its bits depend on the processor.
//   - The files are copied into other modules, so they import only math and
//     math/bits, and keep to the language of Go 1.21.
