#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "game.h"

int draw_secret(void) {
    return LOWEST + rand() % (HIGHEST - LOWEST + 1);
}

int read_guess(void) {
    int guess;
    printf("I'm thinking of a number between %d and %d!\n", LOWEST, HIGHEST);
    printf("Type in your guess!\n");
    scanf("%d", &guess);
    return guess;
}

int main(void) {
    srand(time(NULL));
    int secret = draw_secret();
    int guess = read_guess();
    while (guess != secret) {
        puts(guess > secret ? "Too High!" : "Too Low!");
        guess = read_guess();
    }
    printf("You got the Secret Number!\nGame Over!\n");
    return 0;
}
