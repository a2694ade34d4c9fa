struct ship {
    long long x, drift;
};

struct ship *new_ship(void);
