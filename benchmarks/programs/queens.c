int column[8], rising[16], falling[16], found;
void place(int row) {
    if (row == 8) {
        found++;
        return;
    }
    for (int c = 0; c < 8; c++)
        if (!column[c] && !rising[row + c] && !falling[row - c + 7]) {
            column[c] = rising[row + c] = falling[row - c + 7] = 1;
            place(row + 1);
            column[c] = rising[row + c] = falling[row - c + 7] = 0;
        }
}
int main(void) {
    place(0);
    return found;
}
