#include <stdio.h>

int main(void) {
    // Ask for a name and an age, and print the price.
    return 0;
}
