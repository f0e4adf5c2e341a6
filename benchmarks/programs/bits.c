unsigned char data[1000];
unsigned checksum;
void feed(int n) {
    for (int i = 0; i < n; i++) {
        checksum ^= data[i];
        for (int k = 0; k < 8; k++)
            checksum = checksum & 1 ? checksum >> 1 ^ 0xEDB88320u : checksum >> 1;
    }
}
int ones(unsigned x) {
    int count = 0;
    for (; x; x >>= 1) count += x & 1;
    return count;
}
int main(void) {
    int total = 0;
    for (int i = 0; i < 1000; i++) data[i] = i * i, total += ones(i);
    feed(1000);
    return (checksum + total) & 255;
}
