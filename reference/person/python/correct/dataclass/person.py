from dataclasses import dataclass
from typing import ClassVar


@dataclass
class Person:
    TAX: ClassVar[float] = 100.0

    name: str
    age: int
    salary: float = 0.0
    comments: str = ""

    def say_name(self) -> None:
        print(f"{self.name}")

    def get_name(self) -> str:
        return self.name

    def get_comments(self) -> str:
        return self.comments

    def set_comments(self, comments: str) -> None:
        self.comments = comments

    def increase_age(self) -> None:
        self.age = self.age + 1

    def get_net_salary(self) -> float:
        return self.salary - self.TAX
