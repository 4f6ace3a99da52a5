import random

secret = random.randint(1, 10)
guess = None
while guess != secret:
    guess = int(input("I'm thinking of a number between 1 and 10!\nType in your guess!\n"))
    if guess != secret:
        print("Too High!" if guess > secret else "Too Low!")
print("You got the Secret Number!\nGame Over!")
