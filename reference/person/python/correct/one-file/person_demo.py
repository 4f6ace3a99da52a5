"""The class and the demo in one file, with no guard, and with the name in a parent class."""


class Named:
    def __init__(self, name):
        self.name = name

    def get_name(self):
        return self.name

    def say_name(self):
        print(self.name, end="\n")


class Person(Named):
    TAX = 1e2

    def __init__(self, name, age):
        super().__init__(name)
        self.age = age
        self.salary = 0.0
        self.set_comments("")

    def get_comments(self):
        return self.comments

    def set_comments(self, comments):
        self.comments = comments

    def increase_age(self):
        self.age += 1

    def get_net_salary(self):
        net = self.salary
        net -= self.TAX
        return net


ayse = Person("Ayse", 18)
david = Person("David", 22)
david.increase_age()
ayse.set_comments("Good student")
ayse.say_name()
david.say_name()
print(ayse.get_comments())
