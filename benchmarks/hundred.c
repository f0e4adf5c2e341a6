#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLASS 6

struct student {
    char name[12];
    int mark;
};

struct node {
    int key;
    struct node *left, *right;
};

void swap(struct student *a, struct student *b) {
    struct student kept = *a;
    *a = *b;
    *b = kept;
}

void sort_by_mark(struct student *all, int count) {
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && all[j - 1].mark < all[j].mark; j--)
            swap(&all[j - 1], &all[j]);
}

struct node *insert(struct node *tree, int key) {
    if (tree == NULL) {
        tree = malloc(sizeof *tree);
        tree->key = key;
        tree->left = tree->right = NULL;
    } else if (key < tree->key) {
        tree->left = insert(tree->left, key);
    } else {
        tree->right = insert(tree->right, key);
    }
    return tree;
}

int height(const struct node *tree) {
    if (!tree)
        return 0;
    int left = height(tree->left), right = height(tree->right);
    return 1 + (left > right ? left : right);
}

void release(struct node *tree) {
    if (tree) {
        release(tree->left);
        release(tree->right);
        free(tree);
    }
}

char grade(int mark) {
    switch (mark / 10) {
    case 10:
    case 9:
        return 'A';
    case 8:
        return 'B';
    case 7:
        return 'C';
    default:
        return 'F';
    }
}

int gcd(int a, int b) {
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

int main(void) {
    const char *names[CLASS] = {"Ada", "Grace", "John", "Frances", "Niklaus", "Tony"};
    int marks[CLASS] = {91, 85, 62, 99, 78, 70};
    struct student all[CLASS];
    struct node *tree = NULL;
    int total = 0;
    for (int i = 0; i < CLASS; i++) {
        strcpy(all[i].name, names[i]);
        all[i].mark = marks[i];
        total += marks[i];
        tree = insert(tree, marks[i]);
    }
    sort_by_mark(all, CLASS);
    for (int i = 0; i < 3; i++)
        printf("%-8s %3d %c\n", all[i].name, all[i].mark, grade(all[i].mark));
    printf("mean %d, height %d\n", total / CLASS, height(tree));
    printf("gcd %d\n", gcd(marks[0], marks[4]));
    release(tree);
    printf("run %d\n", @);
    return 0;
}
