#include <iostream>
#include <string>

int main() {
    std::string name;
    int age;
    std::cout << "What is your name?\n";
    std::getline(std::cin, name);
    std::cout << "How old are you?\n";
    std::cin >> age;
    int price = age < 18 ? 6 : 12;
    std::cout << name << ", your ticket costs " << price << " euros.\n";
    return 0;
}
