struct node {
    int key;
    struct node *left, *right;
} pool[1000];
int used;
struct node *insert(struct node *t, int key) {
    if (!t) {
        t = &pool[used++];
        t->key = key;
    } else if (key < t->key) t->left = insert(t->left, key);
    else t->right = insert(t->right, key);
    return t;
}
int contains(struct node *t, int key) {
    while (t && t->key != key) t = key < t->key ? t->left : t->right;
    return t != 0;
}
int main(void) {
    struct node *root = 0;
    int hits = 0;
    for (int i = 0; i < 600; i++) root = insert(root, i * 389 % 1009);
    for (int i = 0; i < 1000; i++) hits += contains(root, i);
    return hits & 255;
}
