int a[512], spare[512];
void sort(int low, int high) {
    if (high - low < 2) return;
    int middle = (low + high) / 2, i = low, j = middle, k = low;
    sort(low, middle);
    sort(middle, high);
    while (i < middle && j < high) spare[k++] = a[i] <= a[j] ? a[i++] : a[j++];
    while (i < middle) spare[k++] = a[i++];
    while (j < high) spare[k++] = a[j++];
    for (i = low; i < high; i++) a[i] = spare[i];
}
int find(int key) {
    int low = 0, high = 511;
    while (low <= high) {
        int middle = (low + high) / 2;
        if (a[middle] == key) return middle;
        if (a[middle] < key) low = middle + 1;
        else high = middle - 1;
    }
    return -1;
}
int main(void) {
    int total = 0;
    for (int i = 0; i < 512; i++) a[i] = i * 7919 % 1021;
    sort(0, 512);
    for (int i = 0; i < 500; i++) total += find(i);
    return total & 255;
}
