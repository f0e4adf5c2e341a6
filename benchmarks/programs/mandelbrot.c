int escapes(double x0, double y0) {
    double x = 0, y = 0;
    int i;
    for (i = 0; i < 40 && x * x + y * y <= 4.0; i++) {
        double t = x * x - y * y + x0;
        y = 2 * x * y + y0;
        x = t;
    }
    return i;
}
int main(void) {
    int total = 0;
    for (int r = 0; r < 20; r++)
        for (int c = 0; c < 30; c++) total += escapes(c / 10.0 - 2, r / 10.0 - 1);
    return total & 255;
}
