// Fields that any class can see, given their first values where they are declared.
class Person {
    final double TAX = 100;
    String name, comments = "";
    int age;
    double salary;

    Person(String theName, int theAge) {
        name = theName;
        age = theAge;
    }

    void sayName() { System.out.print(name + "\n"); }
    String getName() { return name; }
    String getComments() { return comments; }
    void setComments(String text) { comments = text; }
    void increaseAge() { age++; }
    double getNetSalary() { return salary - TAX; }
}
