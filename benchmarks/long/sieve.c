int main(void) {
    int n = 100000, total = 0;
    char *is_prime = malloc(n);
    for (int round = 0; round < 12; round++) {
        for (int i = 0; i < n; i++) is_prime[i] = 1;
        for (int i = 2; i < n; i++)
            if (is_prime[i]) {
                total++;
                for (int j = 2 * i; j < n; j += i) is_prime[j] = 0;
            }
    }
    printf("%d\n", total);
}
