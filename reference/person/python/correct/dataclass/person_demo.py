import person

people = [person.Person(name="Ayse", age=18), person.Person(name="David", age=22)]
people[1].increase_age()
people[0].set_comments("Good student")
for one in people:
    one.say_name()
print(people[0].comments)
