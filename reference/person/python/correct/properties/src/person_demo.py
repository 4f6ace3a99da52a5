from person import Person


class PersonDemo:
    @staticmethod
    def main():
        people = {name: Person(name, age) for name, age in [("Ayse", 18), ("David", 22)]}
        people["David"].increase_age()
        people["Ayse"].set_comments("Good student")
        for person in people.values():
            person.say_name()
        print(people["Ayse"].get_comments())


if __name__ == "__main__":
    PersonDemo.main()
