/** Makes two people, changes them, and shows the result. */
public class PersonDemo {
    public static void main(String[] args) {
        Person ayse = new Person("Ayse", 18);
        Person david = new Person("David", 22);

        david.increaseAge();
        ayse.setComments("Good student");

        ayse.sayName();
        david.sayName();
        System.out.println(ayse.getComments());
    }
}
