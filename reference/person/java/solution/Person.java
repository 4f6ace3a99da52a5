/** Someone on the payroll. The name is given once, and never changes. */
public class Person {
    public static final double TAX = 100.0;

    private String name;
    private int age;
    private double salary;
    private String comments;

    public Person(String name, int age) {
        this.name = name;
        this.age = age;
        salary = 0.0;
        comments = "";
    }

    public void sayName() {
        System.out.println(name);
    }

    public String getName() {
        return name;
    }

    public String getComments() {
        return comments;
    }

    public void setComments(String comments) {
        this.comments = comments;
    }

    public void increaseAge() {
        age = age + 1;
    }

    public double getNetSalary() {
        return salary - TAX;
    }
}
