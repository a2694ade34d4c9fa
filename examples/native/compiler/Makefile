CFLAGS = -O2

sim: sim.o
	$(CC) $(CFLAGS) -o $@ $^ -lm
