#include <iostream>
#include <string>

int main() {
    // Ask for a name and an age, and print the price.
    return 0;
}
