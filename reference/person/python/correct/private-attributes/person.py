import sys


class Person:
    TAX = 100

    def __init__(self, name, age):
        self.__name, self.__age = name, age
        self.__salary, self.__comments = 0, ""

    def say_name(self):
        sys.stdout.write(self.__name + "\n")

    def get_name(self):
        return self.__name

    def get_comments(self):
        return self.__comments

    def set_comments(self, text):
        self.__comments = text

    def increase_age(self):
        self.__age += 1
        return self.__age

    def get_net_salary(self):
        return round(self.__salary - type(self).TAX, 2)


if __name__ == "__main__":
    Person("Trial", 1).say_name()
