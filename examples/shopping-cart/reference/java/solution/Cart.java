import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A shopping cart. All prices are in cents. */
public class Cart {
    private static final int FREE_SHIPPING_FROM = 5000;
    private static final int SHIPPING = 499;

    private final Map<String, Integer> costs = new LinkedHashMap<>();

    /** Adds some of an item. Throws IllegalArgumentException unless the quantity is at least 1. */
    public void add(String item, int price, int quantity) {
        if (quantity < 1) {
            throw new IllegalArgumentException("The quantity must be at least 1.");
        }
        costs.put(item, costs.getOrDefault(item, 0) + price * quantity);
    }

    /** Takes out all of an item, and says whether there was any. */
    public boolean remove(String item) {
        return costs.remove(item) != null;
    }

    /** Each item once, in the order in which they were first added. */
    public List<String> items() {
        return new ArrayList<>(costs.keySet());
    }

    /** What the items cost together. */
    public int subtotal() {
        int sum = 0;
        for (int cost : costs.values()) {
            sum += cost;
        }
        return sum;
    }

    /** 499 cents, but nothing for an empty cart or for a subtotal of 5000 or more. */
    public int shipping() {
        return costs.isEmpty() || subtotal() >= FREE_SHIPPING_FROM ? 0 : SHIPPING;
    }
}
