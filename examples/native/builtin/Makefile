CFLAGS = -O2 -ffp-contract=off

sim: sim.o
	$(CC) $(CFLAGS) -o $@ $^ -lm
