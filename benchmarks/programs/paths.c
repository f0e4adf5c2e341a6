#define N 24
int distance[N][N], n = N, improvements;
int main(void) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) distance[i][j] = (i * 31 + j * 17) % 50 + 1;
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                if (distance[i][k] + distance[k][j] < distance[i][j]) {
                    distance[i][j] = distance[i][k] + distance[k][j];
                    improvements++;
                }
    return (distance[3][9] + improvements) & 255;
}
