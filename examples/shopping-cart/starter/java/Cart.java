import java.util.List;

/** A shopping cart. All prices are in cents. */
public class Cart {

    /** Adds some of an item. Throws IllegalArgumentException unless the quantity is at least 1. */
    public void add(String item, int price, int quantity) {
        throw new UnsupportedOperationException("Write add.");
    }

    /** Takes out all of an item, and says whether there was any. */
    public boolean remove(String item) {
        throw new UnsupportedOperationException("Write remove.");
    }

    /** Each item once, in the order in which they were first added. */
    public List<String> items() {
        throw new UnsupportedOperationException("Write items.");
    }

    /** What the items cost together. */
    public int subtotal() {
        throw new UnsupportedOperationException("Write subtotal.");
    }

    /** 499 cents, but nothing for an empty cart or for a subtotal of 5000 or more. */
    public int shipping() {
        throw new UnsupportedOperationException("Write shipping.");
    }
}
