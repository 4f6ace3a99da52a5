package staff.model;

import java.util.Objects;

/** A final name, chained constructors, and more members than were asked for. */
public final class Person {
    private static final double TAX = 100.0;
    private static int made;

    private final String name;
    private int age;
    private double salary;
    private String comments;

    public Person(String name, int age) {
        this(name, age, 0.0, "");
    }

    public Person(String name, int age, double salary, String comments) {
        if (age < 0) {
            throw new IllegalArgumentException("An age cannot be negative");
        }
        this.name = Objects.requireNonNull(name);
        this.age = age;
        this.salary = salary;
        setComments(comments);
        made++;
    }

    public static int made() {
        return made;
    }

    public void sayName() {
        System.out.printf("%s%n", getName());
    }

    public String getName() {
        return name;
    }

    public int getAge() {
        return age;
    }

    public String getComments() {
        return comments;
    }

    public void setComments(String comments) {
        this.comments = comments;
    }

    public void increaseAge() {
        increaseAge(1);
    }

    public void increaseAge(int years) {
        age += years;
    }

    public double getNetSalary() {
        return Math.round((salary - TAX) * 100) / 100.0;
    }
}
