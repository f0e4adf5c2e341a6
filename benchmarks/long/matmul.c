int main(void) {
    int n = 120;
    int *a = malloc(n * n * sizeof *a), *b = malloc(n * n * sizeof *b), *c = malloc(n * n * sizeof *c);
    for (int k = 0; k < n * n; k++) {
        a[k] = k % 64 - 31;
        b[k] = k % 37 - 18;
    }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int sum = 0;
            for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
    unsigned hash = 0;
    for (int k = 0; k < n * n; k++) hash = 31 * hash + c[k];
    printf("%d\n", (int)hash);
}
