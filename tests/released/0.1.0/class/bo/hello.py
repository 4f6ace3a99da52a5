print("Hi,", input())
