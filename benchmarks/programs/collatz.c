int steps(int n) {
    int count = 0;
    while (n != 1) {
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        count++;
    }
    return count;
}
int gcd(int a, int b) {
    while (b) {
        int r = a % b;
        a = b;
        b = r;
    }
    return a;
}
int main(void) {
    int total = 0;
    for (int i = 1; i < 400; i++) total += steps(i) + gcd(i, 360) + gcd(1000 + i, i);
    return total & 255;
}
