char text[2001], copy[2001];
int counts[26];
int length(const char *s) {
    int n = 0;
    while (s[n]) n++;
    return n;
}
void reverse(char *s) {
    for (int i = 0, j = length(s) - 1; i < j; i++, j--) {
        char c = s[i];
        s[i] = s[j];
        s[j] = c;
    }
}
unsigned hash(const char *s) {
    unsigned h = 5381;
    for (; *s; s++) h = h * 33 + *s;
    return h;
}
int main(void) {
    for (int i = 0; i < 2000; i++) text[i] = 'a' + i * i % 26;
    char *to = copy;
    for (char *from = text; (*to++ = *from++);) {}
    reverse(copy);
    for (int i = 0; copy[i]; i++) counts[copy[i] - 'a']++;
    return (hash(copy) + counts[3]) & 255;
}
