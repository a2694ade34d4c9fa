FFLAGS = -O2

sim: sim.f90
	$(FC) $(FFLAGS) -o $@ $^
