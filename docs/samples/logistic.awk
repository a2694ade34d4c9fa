# The logistic map, in two forms that are equal on paper.
BEGIN {
  x = seed / 101
  for (tick = 0; tick <= 100; tick++) {
    printf "tick=%d x=%.17g\n", tick, x
    x = form == "expanded" ? 3.9 * x - 3.9 * x * x : 3.9 * x * (1 - x)
  }
}
