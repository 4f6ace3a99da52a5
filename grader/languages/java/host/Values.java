package gradewright;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.BaseStream;

/** Plain values cross by value, objects by handle, and the JDK's collections both ways at once. */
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
                    return Fit.convert(answer, shape.resolve(method.getGenericReturnType()));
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
