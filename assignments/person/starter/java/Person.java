public class Person {
    // TODO: declare the constant and the four properties.

    // TODO: write the constructor.

    // TODO: write the six methods.
}
