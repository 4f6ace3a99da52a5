import sys

from person import Person as Employee


def main():
    david, ayse = Employee("David", 22), Employee("Ayse", 18)
    ayse.set_comments("Good student")
    david.increase_age()
    ayse.say_name()
    david.say_name()
    print(ayse.get_comments())
    return 0


sys.exit(main())
