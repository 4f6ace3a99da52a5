import java.util.Iterator;
import java.util.NoSuchElementException;

public class LinkedDeque<T> implements Iterable<T> {
    private class Node {
        T item;
        Node before = this;
        Node after = this;
    }

    private final Node ends = new Node();
    private int size;
    private Node shared;

    public int size() { return size; }
    public void addFirst(T item) { link(item, ends); }
    public void addLast(T item) { link(item, ends.before); }
    public T removeFirst() { return unlink(ends.after); }
    public T removeLast() { return unlink(ends.before); }

    private void link(T item, Node before) {
        Node node = new Node();
        node.item = item;
        node.before = before;
        node.after = before.after;
        before.after = node.after.before = node;
        size++;
    }

    private T unlink(Node node) {
        if (size == 0) throw new NoSuchElementException();
        node.before.after = node.after;
        node.after.before = node.before;
        size--;
        return node.item;
    }

    public Iterator<T> iterator() {
        shared = ends;
        return new Iterator<>() {
            Node at = ends;
            public boolean hasNext() { return at.after != ends; }
            public T next() { return (at = at.after).item; }
        };
    }
}
