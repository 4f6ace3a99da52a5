class Person:
    """Slots, and properties that guard what they hold."""

    __slots__ = ("_age", "_name", "_salary", "comments")
    TAX = 100.0

    def __init__(self, name, age, salary=0.0, comments=""):
        self._name = name
        self._age = age
        self.salary = salary
        self.comments = comments

    @property
    def name(self):
        return self._name

    @property
    def age(self):
        return self._age

    @property
    def salary(self):
        return self._salary

    @salary.setter
    def salary(self, amount):
        if amount < 0:
            raise ValueError("a salary cannot be negative")
        self._salary = float(amount)

    def say_name(self):
        print(self.get_name(), flush=True)

    def get_name(self):
        return self.name

    def get_comments(self):
        return self.comments

    def set_comments(self, comments):
        self.comments = comments

    def increase_age(self, years=1):
        self._age += years

    def get_net_salary(self):
        return self.salary - Person.TAX
