import java.util.*;

public class Stack {
    private final List<Integer> items = new ArrayList<>();

    public void push(int item) { items.add(item); }
    public int size() { return items.size(); }

    public int pop() {
        if (items.isEmpty()) throw new IllegalStateException("empty");
        return items.remove(items.size() - 1);
    }

    public Stack copy() {
        Stack other = new Stack();
        other.items.addAll(items);
        return other;
    }
}
