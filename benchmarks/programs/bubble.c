int a[200];
void bubble(int *v, int n) {
    for (int i = 0; i < n - 1; i++)
        for (int j = 0; j < n - 1 - i; j++)
            if (v[j] > v[j + 1]) {
                int t = v[j];
                v[j] = v[j + 1];
                v[j + 1] = t;
            }
}
int main(void) {
    for (int i = 0; i < 200; i++) a[i] = (i * 7919) % 211;
    bubble(a, 200);
    return a[100];
}
