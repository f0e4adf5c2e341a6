int main(void) {
    int a[300];
    unsigned seed = 1;
    for (int i = 0; i < 300; i++) {
        seed = seed * 1664525u + 1013904223u;
        a[i] = seed >> 20;
    }
    for (int i = 1; i < 300; i++) {
        int key = a[i], j = i - 1;
        while (j >= 0 && a[j] > key) {
            a[j + 1] = a[j];
            j--;
        }
        a[j + 1] = key;
    }
    return a[150] & 255;
}
