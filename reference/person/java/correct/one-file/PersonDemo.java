import java.io.PrintWriter;

/** Both classes in one file, and a demo that is an object itself. */
public class PersonDemo {
    private final Person ayse = new Person("Ayse", 18);
    private final Person david = new Person("David", 22);

    private void change() {
        david.increaseAge();
        ayse.setComments("Good student");
    }

    private void show() {
        ayse.sayName();
        david.sayName();
        System.out.println(ayse.getComments());
    }

    public static void main(String... args) {
        PersonDemo demo = new PersonDemo();
        demo.change();
        demo.show();
    }
}

class Person {
    // No setName here: a name is for life.
    protected java.lang.String name;
    protected int age;
    protected double salary = 0;
    protected String comments = new String();
    public final double TAX;

    public Person(String name, int age) {
        this.name = name;
        this.age = age;
        TAX = 1e2;
    }

    public void sayName() {
        new PrintWriter(System.out, true).println(name);
    }

    public String getName() {
        return this.name;
    }

    public String getComments() {
        return this.comments;
    }

    public Person setComments(String comments) {
        this.comments = comments;
        return this;
    }

    public int increaseAge() {
        return ++age;
    }

    public double getNetSalary() {
        double net = salary;
        net -= TAX;
        return net;
    }
}
