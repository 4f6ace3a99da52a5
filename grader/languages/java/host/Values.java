package gradewright;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.BaseStream;

/** Encodes values for the grader: plain ones by value, objects by handle, and the JDK's collections both ways. */
final class Values {
    private static final int ITEMS_IN_A_REPLY = 20_000;
    private static final int ITEMS_IN_A_PARCEL = 2_000_000;
    private static final int CHARACTERS_IN_A_PIECE = 400_000;

    private final List<Object> objects = new ArrayList<>();
    private final Map<Object, Integer> handles = new IdentityHashMap<>();
    private final Run run;

    Values(Run run) {
        this.run = run;
    }

    /** A large value is fetched later, in steps whose time is not the student's. */
    Object encode(Object value) {
        try {
            return new Encoder(this, ITEMS_IN_A_REPLY).encode(value);
        } catch (Encoder.TooLarge large) {
            Map<String, Object> encoded = reference(value);
            encoded.put("parcel", reference(new Parcel(value)));
            return encoded;
        }
    }

    List<Object> encodeAll(List<Object> items) {
        List<Object> encoded = new ArrayList<>();
        for (Object item : items) {
            encoded.add(encode(item));
        }
        return encoded;
    }

    synchronized Map<String, Object> reference(Object value) {
        if (!handles.containsKey(value)) {
            handles.put(value, objects.size());
            objects.add(value);
        }
        Class<?> type = value instanceof Class<?> itself ? itself : value.getClass();
        if (value instanceof Proxy || type.isSynthetic() || type.isAnonymousClass()) {
            type = type.getInterfaces().length > 0 ? type.getInterfaces()[0] : type.getSuperclass();
        }
        Map<String, Object> encoded = new LinkedHashMap<>();
        encoded.put("ref", handles.get(value));
        encoded.put("type", type.getSimpleName());
        return encoded;
    }

    static List<Object> items(Object value) {
        List<Object> items = new ArrayList<>();
        if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                items.add(Array.get(value, i));
            }
            return items;
        }
        for (Iterator<?> each = iterator(value); each.hasNext(); ) {
            items.add(each.next());
        }
        return items;
    }

    static Iterator<?> iterator(Object value) {
        if ((value instanceof Map<?, ?> map ? map.keySet() : value) instanceof Iterable<?> iterable) {
            return iterable.iterator();
        }
        if (value.getClass().isArray()) {
            return items(value).iterator();
        }
        if (value instanceof BaseStream<?, ?> stream) {
            return stream.iterator();
        }
        if (value instanceof Iterator<?> iterator) {
            return iterator;
        }
        throw new Members.Missing(List.of());
    }

    Object decode(Object value) {
        if (value instanceof List<?> items) {
            Written decoded = new Written();
            decoded.ensureCapacity(items.size());
            for (Object item : items) {
                decoded.add(decode(item));
            }
            return decoded;
        }
        if (!(value instanceof Map<?, ?> tagged)) {
            return value;
        }
        String tag = (String) tagged.keySet().iterator().next();
        Object content = decode(tagged.get(tag));
        return switch (tag) {
            case "ref" -> objects.get(((Long) content).intValue());
            case "function" -> new Lambda((Long) content, Json.list(tagged.get("takes")));
            case "int" -> new BigInteger((String) content, 16);
            case "decimal" -> new BigDecimal((String) content);
            case "fraction" -> quotient(Json.list(content));
            case "bytes" -> HexFormat.of().parseHex((String) content);
            case "pairs" -> map(Json.list(content));
            default -> {
                ((Written) content).isSet = tag.endsWith("set");
                yield content;
            }
        };
    }

    private static double quotient(List<Object> parts) {
        return ((Number) parts.get(0)).doubleValue() / ((Number) parts.get(1)).doubleValue();
    }

    private static WrittenMap map(List<Object> pairs) {
        WrittenMap map = new WrittenMap();
        for (Object pair : pairs) {
            map.put(Json.list(pair).get(0), Json.list(pair).get(1));
        }
        return map;
    }

    /** A list or a set that the check wrote out, which takes the type of the parameter that receives it. */
    static final class Written extends ArrayList<Object> {
        boolean isSet;
    }

    static final class WrittenMap extends LinkedHashMap<Object, Object> {}

    /** A large value's JSON, in pieces. It has none if it is too large even for that. */
    final class Parcel {
        private final Object value;
        private String text;
        private int at;

        Parcel(Object value) {
            this.value = value;
        }

        String nextPiece() {
            try {
                text = text != null ? text : Json.write(new Encoder(Values.this, ITEMS_IN_A_PARCEL).encode(value));
            } catch (Encoder.TooLarge | OutOfMemoryError large) {
                text = "";
            }
            String piece = text.substring(at, Math.min(text.length(), at + CHARACTERS_IN_A_PIECE));
            at += piece.length();
            return piece;
        }
    }

    /** A function of the check's, which becomes whichever interface the parameter that receives it declares. */
    final class Lambda {
        private final long listener;
        private final List<Object> fewestAndMost;

        Lambda(long listener, List<Object> fewestAndMost) {
            this.listener = listener;
            this.fewestAndMost = fewestAndMost;
        }

        boolean takes(int arguments) {
            return (Long) fewestAndMost.get(0) <= arguments && arguments <= (Long) fewestAndMost.get(1);
        }

        Object as(Shape shape) {
            return Proxy.newProxyInstance(run.loader, new Class<?>[] {shape.raw}, new InvocationHandler() {
                @Override
                public Object invoke(Object self, Method method, Object[] given) throws Throwable {
                    List<Object> arguments = given == null ? List.of() : Arrays.asList(given);
                    if (method.getDeclaringClass() == Object.class) {
                        return asObject(self, method, arguments, listener);
                    }
                    if (method.isDefault()) {
                        return callDefault(self, method, arguments);
                    }
                    Object answer = decode(run.callBack(listener, "", encodeAll(arguments), true));
                    if (self instanceof Comparator && answer instanceof Double difference) {
                        return (int) Math.signum(difference);
                    }
                    return ArgumentConversion.convert(answer, shape.resolve(method.getGenericReturnType()));
                }
            });
        }
    }

    /** The methods of Object for one of our listeners, with no address in them. */
    static Object asObject(Object self, Method method, List<Object> arguments, long listener) {
        return switch (method.getName()) {
            case "equals" -> self == arguments.get(0);
            case "hashCode" -> (int) listener;
            default -> "listener" + listener;
        };
    }

    /** The JDK's way needs a public interface, which a student's need not be. */
    private static Object callDefault(Object self, Method method, List<Object> arguments) throws Throwable {
        Class<?> owner = method.getDeclaringClass();
        if (owner.getClassLoader() == null) {
            return InvocationHandler.invokeDefault(self, method, arguments.toArray());
        }
        MethodHandles.Lookup inside = MethodHandles.privateLookupIn(owner, MethodHandles.lookup());
        return inside.unreflectSpecial(method, owner).bindTo(self).invokeWithArguments(arguments);
    }
}

/** Writes one value as JSON's lists and maps, within a number of items. */
final class Encoder {
    static final class TooLarge extends RuntimeException {}

    private static final int DEEPEST = 64;
    private static final int CHARACTERS_IN_AN_ITEM = 25;

    private final Values values;
    private final List<Object> around = new ArrayList<>();
    private long room;

    Encoder(Values values, int room) {
        this.values = values;
        this.room = room;
    }

    Object encode(Object value) {
        if ((value instanceof Double || value instanceof Float) && !Double.isFinite(((Number) value).doubleValue())) {
            return Map.of("float", value.toString()); // JSON has no NaN and no infinity.
        }
        if (value == null || value instanceof Boolean || value instanceof Integer || value instanceof Long
                || value instanceof Double || value instanceof Float || value instanceof Short || value instanceof Byte) {
            return value;
        }
        if (value instanceof String || value instanceof Character) {
            return text(value.toString());
        }
        if (value instanceof BigInteger whole) {
            use(whole.bitLength() / 4 / CHARACTERS_IN_AN_ITEM);
            String digits = HexFormat.of().formatHex(whole.abs().toByteArray());
            return Map.of("int", whole.signum() < 0 ? "-".concat(digits) : digits);
        }
        if (value instanceof BigDecimal number) {
            use(number.precision() / CHARACTERS_IN_AN_ITEM);
            return Map.of("decimal", value.toString());
        }
        return object(value);
    }

    /** Half of a surrogate pair, as `charAt` can give, has no place in JSON. */
    private Object text(String text) {
        use(text.length() / CHARACTERS_IN_AN_ITEM);
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            if (Character.getType(text.codePointAt(at)) == Character.SURROGATE) {
                StringBuilder digits = new StringBuilder();
                for (char unit : text.toCharArray()) {
                    digits.append(HexFormat.of().toHexDigits(unit));
                }
                return Map.of("utf16", digits.toString());
            }
        }
        return text;
    }

    private Object object(Object value) {
        use(1);
        Map<String, Object> encoded = values.reference(value);
        if (value instanceof Enum<?> constant) {
            encoded.put("enum", constant.name());
        } else if (size(value) < 0) {
            String like = likeness(value);
            if (like != null) {
                encoded.put("like", like);
            }
        } else if (around.size() < DEEPEST && !isAround(value)) {
            use(size(value));
            around.add(value);
            boolean unordered = value instanceof Set || value instanceof PriorityQueue;
            encoded.put("kind", value instanceof Map ? "map" : unordered ? "set" : "list");
            encoded.put("items", all(Values.items(value)));
            if (value instanceof Map<?, ?> map) {
                encoded.put("values", all(map.values()));
            }
            around.remove(around.size() - 1);
        }
        return encoded;
    }

    private boolean isAround(Object value) {
        for (Object outer : around) {
            if (outer == value) {
                return true;
            }
        }
        return false;
    }

    private List<Object> all(Collection<?> items) {
        List<Object> encoded = new ArrayList<>(items.size());
        for (Object item : items) {
            encoded.add(encode(item));
        }
        return encoded;
    }

    private void use(int items) {
        room -= items;
        if (room < 0) {
            throw new TooLarge();
        }
    }

    /** Below 0 for what crosses by handle alone. A student's class does so even if it extends a collection. */
    private static int size(Object value) {
        if (value.getClass().isArray()) {
            return Array.getLength(value);
        }
        if (value.getClass().getClassLoader() != null) {
            return -1;
        }
        return value instanceof Map<?, ?> map ? map.size() : value instanceof Collection<?> items ? items.size() : -1;
    }

    /** What an object that crosses by handle can be compared as. */
    private static String likeness(Object value) {
        Class<?> type = value.getClass();
        if (value instanceof Iterator || value instanceof BaseStream) {
            return type.getClassLoader() == null || type.isAnonymousClass() ? "iterator" : "own iterator";
        }
        if (value instanceof Collection || value instanceof Map || value instanceof CharSequence || value instanceof Map.Entry) {
            return "value";
        }
        if (value instanceof Optional || type.isRecord()) {
            return "record";
        }
        if (value instanceof Iterable) {
            return type.isSynthetic() || type.isAnonymousClass() ? "iterable" : null;
        }
        return type.isSynthetic() || type.isAnonymousClass() && Members.function(type) != null ? "function" : null;
    }

    static Object plainCopy(Object value) throws ReflectiveOperationException {
        if (value instanceof Collection<?> items) {
            return value instanceof Set ? new LinkedHashSet<>(items) : new ArrayList<>(items);
        }
        if (value instanceof Map<?, ?> map) {
            return new LinkedHashMap<>(map);
        }
        if (value instanceof Map.Entry<?, ?> entry) {
            return Arrays.asList(entry.getKey(), entry.getValue());
        }
        if (value instanceof CharSequence) {
            return value.toString();
        }
        if (value instanceof Optional<?> optional) {
            return optional.isPresent() ? Map.of("value", optional.get()) : Map.of();
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        for (RecordComponent component : value.getClass().getRecordComponents()) {
            fields.put(component.getName(), Members.field(value, component.getName()).get(value));
        }
        return fields;
    }
}
