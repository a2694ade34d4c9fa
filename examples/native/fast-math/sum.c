double largest(const double *terms, int n) {
    double most = terms[0];
    for (int i = 1; i < n; i++) most = terms[i] > most ? terms[i] : most;
    return most;
}

// Kahan's sum. Fast-math lets the compiler treat it as algebra, in which lost is always 0.
double careful_sum(const double *terms, int n) {
    double sum = 0, lost = 0;
    for (int i = 0; i < n; i++) {
        double term = terms[i] - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    return sum;
}
