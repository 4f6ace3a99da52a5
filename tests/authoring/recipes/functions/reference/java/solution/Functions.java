import java.util.*;
import java.util.function.*;

public class Functions {
    public static <T> List<T> keep(List<T> items, Predicate<? super T> test) {
        List<T> kept = new ArrayList<>(items);
        kept.removeIf(test.negate());
        return kept;
    }

    public static <T> T greatest(List<T> items, Comparator<T> order) {
        T best = items.get(0);
        for (T item : items) {
            best = order.compare(item, best) > 0 ? item : best;
        }
        return best;
    }

    public static <A, B, C> Function<A, C> compose(Function<B, C> f, Function<A, B> g) {
        return x -> f.apply(g.apply(x));
    }
}
