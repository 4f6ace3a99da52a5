#include <stdio.h>

int main(void) {
    char name[100];
    int age;
    printf("What is your name?\n");
    scanf(" %99[^\n]", name);
    printf("How old are you?\n");
    scanf("%d", &age);
    int price = age < 18 ? 6 : 12;
    printf("%s, your ticket costs %d euros.\n", name, price);
    return 0;
}
