CFLAGS = -O2

sim: sim.o ship.o
	$(CC) $(CFLAGS) -o $@ $^ -lm
