print("What is your name?")
name = input()
print("How old are you?")
age = int(input())
price = 6 if age < 18 else 12
print(f"{name}, your ticket costs {price} euros.")
