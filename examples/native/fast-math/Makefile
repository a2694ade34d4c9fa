CFLAGS = -O2 -ffast-math -ffp-contract=off

sim: sim.o sum.o
	$(CC) $(CFLAGS) -o $@ $^ -lm
