#include <stdio.h>
#include <stdlib.h>

#include "game.h"

int draw_secret(void)
{
    return (int)(rand() / (RAND_MAX + 1.0) * HIGHEST) + 1;
}

int read_guess(void)
{
    char line[40] = "";
    fputs("I'm thinking of a number between 1 and 10!\nType in your guess!\n", stdout);
    fgets(line, sizeof line, stdin);
    return atoi(line);
}
