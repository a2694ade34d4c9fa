// Command fma has twelve lines that a compiler may fuse. On two of them that changes
// the state. The others multiply by a power of two or by small whole numbers,
// which is exact, or feed only the display.
package main

import "fmt"

func move(x, v, push, dt float64) (float64, float64) {
	v += push * dt
	x += v * dt
	return x, v
}

func burn(fuel, heat, shield, thrust float64) (float64, float64, float64) {
	fuel += thrust * -0.25
	heat = heat*0.5 + thrust
	shield = shield*0.125 + heat
	return fuel, heat, shield
}

func earn(score, cargo, thrust float64) (float64, float64) {
	cargo += thrust * 3
	score += thrust * thrust
	score += cargo * thrust
	score += cargo * -0.0625
	return score, cargo
}

var glow, zoom, shake float64

func draw(x, v, heat float64) {
	glow = x*0.9 + heat
	zoom = v*0.1 + x
	shake = heat*0.7 + v
}

func main() {
	x, v, fuel := 0.3, 0.0, 500.0
	var heat, shield, score, cargo float64
	for tick := range 201 {
		fmt.Printf("tick %d body 0 x=%v v=%v fuel=%v shield=%v score=%v\n", tick, x, v, fuel, shield, score)
		thrust := float64(tick % 5)
		x, v = move(x, v, thrust-x, 1.0/6)
		fuel, heat, shield = burn(fuel, heat, shield, thrust)
		score, cargo = earn(score, cargo, thrust)
		draw(x, v, heat)
	}
	println("on screen:", glow, zoom, shake) // to standard error, which is not compared
}
