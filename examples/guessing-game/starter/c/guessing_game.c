#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "game.h"

int draw_secret(void) {
    return 0;
}

int read_guess(void) {
    return 0;
}

int main(void) {
    return 0;
}
