public class Person extends Named {
    static final double TAX = 100.0;

    private int age;
    private double salary;
    private String comments = "";

    public Person(String name, int age) {
        super(name);
        this.age = age;
    }

    public String getComments() {
        return comments;
    }

    public void setComments(String comments) {
        this.comments = comments;
    }

    public void increaseAge() {
        age += 1;
    }

    public double getNetSalary() {
        return salary - Person.TAX;
    }
}
