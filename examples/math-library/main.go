// Command math-library swings a pendulum with drag. Its own arithmetic is sound, but
// math.Sin and math.Exp round differently from machine to machine. Package detmath64
// fixes it.
package main

import (
	"fmt"
	"math"
)

func main() {
	angle, speed := 2.5, 0.0
	for tick := range 201 {
		fmt.Printf("tick %d body 0 angle=%v speed=%v\n", tick, angle, speed)
		speed -= math.Sin(angle) / 3
		speed = float64(speed * math.Exp(-math.Abs(speed)/5))
		angle += speed / 3
		speed += float64(tick%3) / 7
	}
}
