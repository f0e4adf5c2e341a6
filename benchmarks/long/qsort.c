void sort(int *first, int *last) {
    if (first >= last) return;
    int pivot = *last, *boundary = first;
    for (int *scan = first; scan != last; scan++)
        if (*scan < pivot) {
            int moved = *boundary;
            *boundary++ = *scan;
            *scan = moved;
        }
    *last = *boundary;
    *boundary = pivot;
    sort(first, boundary - 1);
    sort(boundary + 1, last);
}
int main(void) {
    int n = 150000, *a = malloc(n * sizeof *a);
    unsigned state = 12345, hash = 0;
    for (int k = 0; k < n; k++) {
        state = state * 1103515245 + 12345;
        a[k] = (int)state >> 8;
    }
    sort(a, a + n - 1);
    for (int k = 0; k < n; k++) hash = 31 * hash + a[k];
    printf("%d\n", (int)hash);
}
