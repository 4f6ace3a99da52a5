/** Anything that has a name, and can say it. */
public abstract class Named {
    private final String name;

    protected Named(String name) {
        this.name = name;
    }

    public String getName() {
        return name;
    }

    public void sayName() {
        System.out.print(name + System.lineSeparator());
    }
}
