char x[101], y[101];
int table[101][101];
int larger(int a, int b) { return a > b ? a : b; }
int longest(int m, int n) {
    for (int i = 1; i <= m; i++)
        for (int j = 1; j <= n; j++)
            if (x[i - 1] == y[j - 1]) table[i][j] = table[i - 1][j - 1] + 1;
            else table[i][j] = larger(table[i - 1][j], table[i][j - 1]);
    return table[m][n];
}
int main(void) {
    for (int i = 0; i < 100; i++) x[i] = 'a' + i * i % 7, y[i] = 'a' + i % 5;
    return longest(100, 100);
}
