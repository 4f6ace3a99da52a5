package gradewright;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.stream.Stream;

/** The conversion of a check's value to a Java type, and the cost by which overloads are ranked. */
final class ArgumentConversion {
    static final int NEVER = 1 << 20;

    /** The types for a whole number in order of preference, each primitive before its box. */
    private static final List<Class<?>> FOR_WHOLE = List.of(int.class, Integer.class, long.class, Long.class,
            double.class, Double.class, float.class, Float.class, short.class, Short.class, byte.class, Byte.class,
            BigInteger.class, BigDecimal.class);
    private static final List<Class<?>> FOR_FRACTION =
            List.of(double.class, Double.class, float.class, Float.class, BigDecimal.class);
    /** The classes that have a constructor that takes text. */
    private static final List<String> MADE_OF_TEXT = List.of("java.lang.StringBuilder", "java.lang.StringBuffer",
            "java.io.File", "java.io.StringReader", "java.util.Scanner", "gradewright.Scanner");

    private ArgumentConversion() {}

    static int cost(Object value, Shape shape) {
        Class<?> type = shape.raw;
        if (type == Optional.class && !(value instanceof Optional)) {
            return cost(value, shape.argument(0)) + 40;
        }
        if (value == null) {
            return type.isPrimitive() ? NEVER : 1;
        }
        if (value instanceof Long whole && FOR_WHOLE.contains(type)) {
            boolean exact = FOR_FRACTION.contains(type) || ((Number) number(whole, type)).longValue() == whole;
            return exact ? FOR_WHOLE.indexOf(type) : NEVER;
        }
        if ((value instanceof Double || value instanceof BigDecimal) && FOR_FRACTION.contains(type)) {
            return type.isInstance(value) ? 0 : FOR_FRACTION.indexOf(type);
        }
        if (value instanceof BigInteger && FOR_FRACTION.contains(type)) {
            return type == BigDecimal.class ? 1 : 2 + FOR_FRACTION.indexOf(type);
        }
        if (value instanceof Boolean && type == boolean.class) {
            return 0;
        }
        if (value instanceof String text && !type.isInstance(value)) {
            return textCost(text, type);
        }
        if (value instanceof Values.Written items) {
            return listCost(items, shape);
        }
        if (value instanceof Values.WrittenMap entries) {
            int keys = worst(entries.keySet(), shape.argument(0));
            return mapType(type) == null
                    ? NEVER : loose(type) + Math.max(keys, worst(entries.values(), shape.argument(1)));
        }
        if (value instanceof Values.Lambda lambda) {
            Method method = Shape.soleMethod(type);
            return method != null && lambda.takes(method.getParameterCount()) ? 0 : NEVER;
        }
        return !type.isInstance(value) ? NEVER : type == value.getClass() ? 0 : type == Object.class ? 30 : 20;
    }

    private static int textCost(String text, Class<?> type) {
        if (type == char.class || type == Character.class || type.isEnum()) {
            return (type.isEnum() ? constant(type, text) != null : text.length() == 1) ? 2 : NEVER;
        }
        boolean made = type == char[].class || type == java.nio.file.Path.class
                || MADE_OF_TEXT.contains(type.getName());
        return made ? 40 : NEVER;
    }

    private static int listCost(Values.Written items, Shape shape) {
        Class<?> type = shape.raw;
        if (type == Map.Entry.class) {
            return items.size() != 2
                    ? NEVER : cost(items.get(0), shape.argument(0)) + cost(items.get(1), shape.argument(1));
        }
        boolean fits = type.isArray() || isWalk(type) || collectionType(type, items.isSet) != null;
        int otherKind = java.util.Set.class.isAssignableFrom(type) == items.isSet ? 0 : 15;
        return fits ? (type.isArray() ? 0 : loose(type)) + otherKind + worst(items, shape.argument(0)) : NEVER;
    }

    private static int loose(Class<?> type) {
        return type == Object.class ? 50 : type == List.class || type == Map.class ? 1 : 2;
    }

    private static int worst(Collection<Object> items, Shape shape) {
        int worst = 0;
        for (Object item : items) {
            worst = Math.max(worst, cost(item, shape));
        }
        return worst;
    }

    private static boolean isWalk(Class<?> type) {
        return type == Iterator.class || type == ListIterator.class || type == Stream.class;
    }

    static Object convert(Object value, Shape shape) throws ReflectiveOperationException {
        Class<?> type = shape.raw;
        if (type == Optional.class && !(value instanceof Optional)) {
            return Optional.ofNullable(convert(value, shape.argument(0)));
        }
        if (value instanceof Long || value instanceof Double || value instanceof BigDecimal
                || value instanceof BigInteger) {
            return number((Number) value, type);
        }
        if (value instanceof String text && !type.isInstance(value) && textCost(text, type) < NEVER) {
            return fromText(text, type);
        }
        if (value instanceof Values.Written items) {
            return fromList(items, shape);
        }
        if (value instanceof Values.WrittenMap entries) {
            return fromMap(entries, shape);
        }
        return value instanceof Values.Lambda lambda ? lambda.as(shape) : value;
    }

    private static Object fromText(String text, Class<?> type) throws ReflectiveOperationException {
        if (type == char.class || type == Character.class || type.isEnum()) {
            return type.isEnum() ? constant(type, text) : (Object) text.charAt(0);
        }
        if (type == char[].class || type == java.nio.file.Path.class) {
            return type.isArray() ? text.toCharArray() : java.nio.file.Path.of(text);
        }
        if (type == Scanner.class) {
            return new Scanner(new java.io.ByteArrayInputStream(text.getBytes()));
        }
        return type.getConstructor(String.class).newInstance(text);
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private static Object fromList(Values.Written items, Shape shape) throws ReflectiveOperationException {
        Class<?> type = shape.raw;
        if (type == Map.Entry.class) {
            Object key = convert(items.get(0), shape.argument(0));
            return new AbstractMap.SimpleEntry<>(key, convert(items.get(1), shape.argument(1)));
        }
        Shape item = widest(items, shape.argument(0));
        List<Object> converted = new ArrayList<>(items.size());
        for (Object one : items) {
            converted.add(convert(one, item));
        }
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), items.size());
            for (int i = 0; i < items.size(); i++) {
                Array.set(array, i, converted.get(i));
            }
            return array;
        }
        Class<?> made = collectionType(type, items.isSet);
        if (made == null || made == ArrayList.class) {
            return type == Stream.class ? converted.stream() : isWalk(type) ? converted.listIterator() : converted;
        }
        Collection collection = made == EnumSet.class
                ? EnumSet.noneOf((Class) item.raw)
                : (Collection) made.getConstructor().newInstance();
        collection.addAll(converted);
        return collection;
    }

    /** Returns one type for all these numbers, which they need if they are to be compared with each other. */
    private static Shape widest(Collection<Object> items, Shape declared) {
        Class<?> widest = null;
        for (Object item : declared.raw == Comparable.class || declared.raw == Number.class ? items : List.of()) {
            if (item instanceof Double) {
                return Shape.of(Double.class);
            }
            if (item instanceof BigInteger
                    || widest == null && item instanceof Long whole && whole != whole.intValue()) {
                widest = item.getClass();
            }
        }
        return widest == null ? declared : Shape.of(widest);
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private static Object fromMap(Values.WrittenMap entries, Shape shape) throws ReflectiveOperationException {
        Class<?> made = mapType(shape.raw) == null ? LinkedHashMap.class : mapType(shape.raw);
        Shape keys = widest(entries.keySet(), shape.argument(0));
        Shape values = widest(entries.values(), shape.argument(1));
        Map map = made == EnumMap.class ? new EnumMap(keys.raw) : (Map) made.getConstructor().newInstance();
        for (Map.Entry<Object, Object> entry : entries.entrySet()) {
            map.put(convert(entry.getKey(), keys), convert(entry.getValue(), values));
        }
        return map;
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
            case 12 -> value instanceof BigInteger ? value : BigInteger.valueOf(value.longValue());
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

    private static Class<?> collectionType(Class<?> type, boolean isSet) {
        return concrete(type, Collection.class, isSet ? LinkedHashSet.class : ArrayList.class, ArrayList.class,
                LinkedList.class, LinkedHashSet.class, TreeSet.class, LinkedBlockingDeque.class, EnumSet.class);
    }

    private static Class<?> mapType(Class<?> type) {
        return concrete(type, Map.class, LinkedHashMap.class, TreeMap.class, ConcurrentSkipListMap.class);
    }

    /** Returns the class to make for a parameter of this type; null if it takes nothing of that family. */
    private static Class<?> concrete(Class<?> type, Class<?> family, Class<?>... usual) {
        boolean jdks = type.getClassLoader() == null && family.isAssignableFrom(type);
        if (jdks && !Modifier.isAbstract(type.getModifiers()) && type != java.util.HashMap.class
                && type != java.util.HashSet.class) {
            return type;
        }
        for (Class<?> one : usual) {
            if (type.isAssignableFrom(one)) {
                return one;
            }
        }
        return null;
    }
}

/** A type whose variables and wildcards have given way to what is known of them. An array's argument is its item. */
final class Shape {
    static final Shape ANY = new Shape(Object.class, List.of());
    /** The deepest nesting that is followed. A bound can name its own variable, as in `T extends Comparable<T>`. */
    private static final int DEEPEST = 8;

    final Class<?> raw;
    private final List<Shape> arguments;

    private Shape(Class<?> raw, List<Shape> arguments) {
        this.raw = raw;
        this.arguments = arguments;
    }

    static Shape of(Class<?> type) {
        return new Shape(type, type.isArray() ? List.of(of(type.getComponentType())) : List.of());
    }

    Shape argument(int index) {
        return index < arguments.size() ? arguments.get(index) : ANY;
    }

    /** The type of a member's parameter or result, for an object of this shape. */
    Shape resolve(Type type) {
        return resolve(type, 0);
    }

    private Shape resolve(Type type, int depth) {
        if (type instanceof Class<?> plain) {
            return of(plain);
        }
        if (type instanceof GenericArrayType array) {
            Shape item = resolve(array.getGenericComponentType(), depth);
            return new Shape(item.raw.arrayType(), List.of(item));
        }
        if (type instanceof WildcardType wildcard) {
            Type[] lower = wildcard.getLowerBounds();
            return resolve(lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0], depth);
        }
        if (type instanceof TypeVariable<?> variable) {
            Shape given = bound(variable);
            return given != null ? given : resolve(variable.getBounds()[0], depth + 1);
        }
        ParameterizedType generic = (ParameterizedType) type;
        List<Shape> resolved = new ArrayList<>();
        for (Type argument : generic.getActualTypeArguments()) {
            resolved.add(depth < DEEPEST ? resolve(argument, depth + 1) : ANY);
        }
        return new Shape((Class<?>) generic.getRawType(), resolved);
    }

    /** Returns what this type, or one above it, puts in the variable's place; null if nothing does. */
    private Shape bound(TypeVariable<?> variable) {
        if (!(variable.getGenericDeclaration() instanceof Class<?> owner) || !owner.isAssignableFrom(raw)) {
            return null;
        }
        if (owner == raw) {
            Shape given = argument(Arrays.asList(raw.getTypeParameters()).indexOf(variable));
            return given.raw == Object.class ? null : given;
        }
        List<Type> parents = new ArrayList<>(Arrays.asList(raw.getGenericInterfaces()));
        parents.add(raw.getGenericSuperclass());
        for (Type parent : parents) {
            Shape found = parent == null ? null : resolve(parent, 1).bound(variable);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** The one method of an interface that a lambda can stand for; null for any other type. */
    static Method soleMethod(Class<?> type) {
        Method found = null;
        for (Method method : type.isInterface() ? type.getMethods() : new Method[0]) {
            if (Modifier.isAbstract(method.getModifiers())
                    && !List.of("equals", "hashCode", "toString").contains(method.getName())) {
                if (found != null && !found.getName().equals(method.getName())) {
                    return null;
                }
                found = method;
            }
        }
        return found;
    }
}
