// This file is given to you. Leave it as it is.
#ifndef GAME_H
#define GAME_H

#define LOWEST 1
#define HIGHEST 10

// Returns a random number from LOWEST to HIGHEST, both included.
int draw_secret(void);

// Prints the prompt, and returns the number that the player types.
int read_guess(void);

#endif
