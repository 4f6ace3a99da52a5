#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "game.h"

static void play(int secret)
{
    int guess = read_guess();
    if (guess == secret) {
        puts("You got the Secret Number!");
        puts("Game Over!");
        return;
    }
    printf("Too %s!\n", guess < secret ? "Low" : "High");
    play(secret);
}

int main(void)
{
    srand((unsigned)time(0));
    play(draw_secret());
}
