/* Subscripts, pointers and calls: what the memory checks have to follow. */
#include <stdio.h>
#include <stdlib.h>

#define COUNT 400

void swap(int *a, int *b) {
    int kept = *a;
    *a = *b;
    *b = kept;
}

int main(void) {
    int *values = malloc(COUNT * sizeof *values);
    for (int i = 0; i < COUNT; i++)
        values[i] = i * 7919 % 1009;
    for (int i = 1; i < COUNT; i++)
        for (int j = i; j > 0 && values[j - 1] > values[j]; j--)
            swap(&values[j - 1], &values[j]);
    printf("%d %d\n", values[0], values[COUNT - 1]);
    free(values);
    return 0;
}
