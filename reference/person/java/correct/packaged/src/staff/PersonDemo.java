package staff;

import java.util.List;
import staff.model.Person;

public class PersonDemo {
    public static void main(String[] args) {
        List<Person> people = List.of(new Person("Ayse", 18), new Person("David", 22));
        people.get(1).increaseAge();
        people.get(0).setComments("Good student");
        people.forEach(Person::sayName);
        System.out.println(people.get(0).getComments());
    }
}
