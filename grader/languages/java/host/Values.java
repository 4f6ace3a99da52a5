package gradewright;

import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Plain values cross by value, objects by handle, and the JDK's collections both ways at once. */
final class Values {
    private static final int DEEPEST = 6;
    private static final int LONGEST = 20_000;

    private final List<Object> objects = new ArrayList<>();
    private final Map<Object, Integer> handles = new IdentityHashMap<>();

    Object encode(Object value) {
        return encode(value, 0);
    }

    List<Object> encodeAll(List<Object> items) {
        return encodeAll(items, 0);
    }

    private List<Object> encodeAll(List<Object> items, int depth) {
        List<Object> encoded = new ArrayList<>();
        for (Object item : items) {
            encoded.add(encode(item, depth));
        }
        return encoded;
    }

    private Object encode(Object value, int depth) {
        if ((value instanceof Double || value instanceof Float) && !Double.isFinite(((Number) value).doubleValue())) {
            return Map.of("float", value.toString()); // JSON has no NaN and no infinity.
        }
        if (value == null || value instanceof String || value instanceof Boolean || value instanceof Integer
                || value instanceof Long || value instanceof Double || value instanceof Float
                || value instanceof Short || value instanceof Byte || value instanceof BigInteger) {
            return value;
        }
        if (value instanceof Character) {
            return value.toString();
        }
        if (value instanceof BigDecimal) {
            return Map.of("decimal", value.toString());
        }
        Map<String, Object> encoded = new LinkedHashMap<>();
        encoded.put("ref", handle(value));
        encoded.put("type", typeName(value));
        if (value instanceof Enum<?> constant) {
            encoded.put("enum", constant.name());
        } else if (depth < DEEPEST && size(value) <= LONGEST) {
            boolean isMap = value instanceof Map;
            encoded.put("items", encodeAll(items(value), depth + 1));
            if (isMap) {
                encoded.put("values", encodeAll(items(((Map<?, ?>) value).values()), depth + 1));
            }
        }
        return encoded;
    }

    private static String typeName(Object value) {
        Class<?> type = value instanceof Class<?> itself ? itself : value.getClass();
        return (value instanceof Proxy ? type.getInterfaces()[0] : type).getSimpleName();
    }

    /** A student's class stays an object even if it extends a collection. */
    private static int size(Object value) {
        if (value.getClass().isArray()) {
            return Array.getLength(value);
        }
        if (value.getClass().getClassLoader() != null) {
            return Integer.MAX_VALUE;
        }
        if (value instanceof Map<?, ?> map) {
            return map.size();
        }
        return value instanceof Collection<?> collection ? collection.size() : Integer.MAX_VALUE;
    }

    static List<Object> items(Object value) {
        List<Object> items = new ArrayList<>();
        if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                items.add(Array.get(value, i));
            }
        } else if ((value instanceof Map<?, ?> map ? map.keySet() : value) instanceof Iterable<?> iterable) {
            for (Object item : iterable) {
                items.add(item);
            }
        } else {
            throw new Members.Missing(List.of());
        }
        return items;
    }

    private synchronized int handle(Object value) {
        if (!handles.containsKey(value)) {
            handles.put(value, objects.size());
            objects.add(value);
        }
        return handles.get(value);
    }

    /** A list or a map that the check wrote out, which takes the type of the parameter that receives it. */
    static final class Written extends ArrayList<Object> {}

    Object decode(Object value) {
        if (value instanceof List<?> items) {
            Written decoded = new Written();
            for (Object item : items) {
                decoded.add(decode(item));
            }
            return decoded;
        }
        if (!(value instanceof Map<?, ?> tagged)) {
            return value;
        }
        if (tagged.containsKey("ref")) {
            return objects.get(((Long) tagged.get("ref")).intValue());
        }
        if (tagged.containsKey("decimal")) {
            return new BigDecimal((String) tagged.get("decimal"));
        }
        if (!tagged.containsKey("pairs")) {
            return decode(tagged.containsKey("set") ? tagged.get("set") : tagged.get("tuple"));
        }
        WrittenMap decoded = new WrittenMap();
        for (Object pair : Json.list(tagged.get("pairs"))) {
            decoded.put(decode(Json.list(pair).get(0)), decode(Json.list(pair).get(1)));
        }
        return decoded;
    }

    static final class WrittenMap extends LinkedHashMap<Object, Object> {}
}
