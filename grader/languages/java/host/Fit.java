package gradewright;

import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;

/** How well a check's value fits a Java type, and the value as that type. */
final class Fit {
    static final int NEVER = 1 << 20;

    /** In order of preference, each primitive before its box. */
    private static final List<Class<?>> FOR_WHOLE = List.of(int.class, Integer.class, long.class, Long.class,
            double.class, Double.class, float.class, Float.class, short.class, Short.class, byte.class, Byte.class,
            BigInteger.class, BigDecimal.class);
    private static final List<Class<?>> FOR_FRACTION =
            List.of(double.class, Double.class, float.class, Float.class, BigDecimal.class);

    private Fit() {}

    static int cost(Object value, Class<?> type) {
        if (value == null) {
            return type.isPrimitive() ? NEVER : 1;
        }
        if (value instanceof Long whole && FOR_WHOLE.contains(type)) {
            boolean exact = FOR_FRACTION.contains(type) || ((Number) convert(value, type)).longValue() == whole;
            return exact ? FOR_WHOLE.indexOf(type) : NEVER;
        }
        if ((value instanceof Double || value instanceof BigDecimal) && FOR_FRACTION.contains(type)) {
            return type.isInstance(value) ? 0 : FOR_FRACTION.indexOf(type);
        }
        if (value instanceof Boolean && type == boolean.class) {
            return 0;
        }
        if (value instanceof String text && (type == char.class || type == Character.class || type.isEnum())) {
            return (type.isEnum() ? constant(type, text) != null : text.length() == 1) ? 2 : NEVER;
        }
        if (value instanceof Values.Written items) {
            return type.isArray() ? arrayCost(items, type.getComponentType()) : collection(type) != null ? 2 : NEVER;
        }
        if (value instanceof Values.WrittenMap && type == java.util.TreeMap.class) {
            return 2;
        }
        return !type.isInstance(value) ? NEVER : type == value.getClass() ? 0 : type == Object.class ? 30 : 20;
    }

    private static int arrayCost(List<Object> items, Class<?> component) {
        int worst = 0;
        for (Object item : items) {
            worst = Math.max(worst, cost(item, component));
        }
        return worst;
    }

    static Object convert(Object value, Type target) {
        Class<?> type = raw(target);
        if (value instanceof Long || value instanceof Double || value instanceof BigDecimal) {
            return number((Number) value, type);
        }
        if (value instanceof String text && (type == char.class || type == Character.class || type.isEnum())) {
            return type.isEnum() ? constant(type, text) : (Object) text.charAt(0);
        }
        if (value instanceof Values.Written items && type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), items.size());
            for (int i = 0; i < items.size(); i++) {
                Array.set(array, i, convert(items.get(i), type.getComponentType()));
            }
            return array;
        }
        if (value instanceof Values.Written items) {
            Collection<Object> collection = collection(type);
            for (Object item : items) {
                collection.add(convert(item, argument(target, 0)));
            }
            return collection;
        }
        if (value instanceof Values.WrittenMap entries) {
            Map<Object, Object> map = type == java.util.TreeMap.class ? new java.util.TreeMap<>() : new LinkedHashMap<>();
            for (Map.Entry<Object, Object> entry : entries.entrySet()) {
                map.put(convert(entry.getKey(), argument(target, 0)), convert(entry.getValue(), argument(target, 1)));
            }
            return map;
        }
        return value;
    }

    private static Object number(Number value, Class<?> type) {
        boolean small = value instanceof Long && value.longValue() == value.intValue();
        return switch (FOR_WHOLE.indexOf(type)) {
            case 0, 1 -> (Object) value.intValue();
            case 2, 3 -> (Object) value.longValue();
            case 4, 5 -> (Object) value.doubleValue();
            case 6, 7 -> (Object) value.floatValue();
            case 8, 9 -> (Object) value.shortValue();
            case 10, 11 -> (Object) value.byteValue();
            case 12 -> BigInteger.valueOf(value.longValue());
            case 13 -> new BigDecimal(value.toString());
            default -> small ? (Object) value.intValue() : value;
        };
    }

    private static Object constant(Class<?> type, String name) {
        for (Object constant : type.getEnumConstants()) {
            if (((Enum<?>) constant).name().equals(name)) {
                return constant;
            }
        }
        return null;
    }

    private static Collection<Object> collection(Class<?> type) {
        if (type.isAssignableFrom(ArrayList.class)) {
            return new ArrayList<>();
        }
        if (type.isAssignableFrom(LinkedList.class)) {
            return new LinkedList<>();
        }
        return type.isAssignableFrom(LinkedHashSet.class) ? new LinkedHashSet<>() : null;
    }

    private static Class<?> raw(Type type) {
        if (type instanceof ParameterizedType generic) {
            return (Class<?>) generic.getRawType();
        }
        if (type instanceof java.lang.reflect.GenericArrayType array) {
            return raw(array.getGenericComponentType()).arrayType();
        }
        return type instanceof Class<?> plain ? plain : Object.class;
    }

    private static Type argument(Type type, int index) {
        return type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[index] : Object.class;
    }
}
