package gradewright;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Values as a student would write them. None of the student's methods is called for that. */
final class ValueText {
    private static final int LONGEST = 100;
    private static final int MOST_VARIABLES = 16;

    /** The names of the student's classes. A test's objects keep their fields to themselves. */
    private final List<Object> own;
    private final ClassLoader loader;
    private final Map<String, List<Field>> fields = new HashMap<>();

    ValueText(List<Object> own, ClassLoader loader) {
        this.own = own;
        this.loader = loader;
    }

    /** Returns a method's own variables, the fields of `this`, and the static variables of its class. */
    Map<String, Object> variables(String owner, List<String> names, List<Object> values) {
        Map<String, Object> found = new LinkedHashMap<>();
        Object self = null;
        for (int index = 0; index < names.size() && found.size() < MOST_VARIABLES; index++) {
            if (names.get(index).equals("this")) {
                self = values.get(index);
            } else if (!(names.get(index).equals("args") && values.get(index) instanceof String[] all && all.length == 0)) {
                found.put(names.get(index), of(values.get(index)));
            }
        }
        try {
            for (Field field : fieldsOf(self == null ? loader.loadClass(owner) : self.getClass())) {
                boolean isStatic = Modifier.isStatic(field.getModifiers());
                if (found.size() < MOST_VARIABLES && (isStatic || self != null)) {
                    found.putIfAbsent((isStatic ? "" : "this.") + field.getName(), of(field.get(self)));
                }
            }
        } catch (ReflectiveOperationException | LinkageError unreadable) {
            return found;
        }
        return found;
    }

    String of(Object value) {
        StringBuilder out = new StringBuilder();
        try {
            write(value, 3, out);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            return "<" + value.getClass().getSimpleName() + ">";
        }
        return out.length() > LONGEST ? out.substring(0, LONGEST) + "..." : out.toString();
    }

    private void write(Object value, int depth, StringBuilder out) throws ReflectiveOperationException {
        Class<?> type = value == null ? Object.class : value.getClass();
        boolean isJdks = type.getName().startsWith("java.");
        if (value instanceof Character || isJdks && value instanceof CharSequence) {
            quote(value.toString(), value instanceof Character ? '\'' : '"', out);
        } else if (value instanceof Enum<?> constant) {
            out.append(constant.name());
        } else if (value == null || value instanceof Boolean || isJdks && value instanceof Number
                || value instanceof java.time.temporal.Temporal && isJdks) {
            out.append(value);
        } else if (type.isArray()) {
            List<Object> items = new ArrayList<>();
            for (int index = 0; index < Math.min(Array.getLength(value), LONGEST); index++) {
                items.add(Array.get(value, index));
            }
            writeAll("{", items, "}", depth, out);
        } else if (isJdks && value instanceof Collection<?> items) {
            writeAll("[", items, "]", depth, out);
        } else if (isJdks && value instanceof Map<?, ?> map) {
            writeAll("{", map.entrySet(), "}", depth, out);
        } else if (isJdks && value instanceof Map.Entry<?, ?> entry) {
            write(entry.getKey(), depth, out);
            write(entry.getValue(), depth, out.append('='));
        } else if (value instanceof Named named) {
            write(named.value, depth, out.append(named.name).append('='));
        } else if (own.contains(type.getName())) {
            List<Object> items = new ArrayList<>();
            for (Field field : fieldsOf(type)) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    items.add(new Named(field.getName(), field.get(value)));
                }
            }
            writeAll(type.getSimpleName() + "(", items, ")", depth, out);
        } else {
            String name = type.isSynthetic() ? "lambda" : value instanceof java.util.Random ? "Random" : type.getSimpleName();
            boolean isOurs = type.getName().startsWith("gradewright.") && type.getSuperclass() != Object.class;
            out.append('<').append(isOurs ? type.getSuperclass().getSimpleName() : name.isEmpty() ? "object" : name).append('>');
        }
    }

    private record Named(String name, Object value) {}

    private void writeAll(String opening, Iterable<?> items, String closing, int depth, StringBuilder out)
            throws ReflectiveOperationException {
        String separator = "";
        out.append(opening);
        for (Object item : items) {
            if (depth == 0 || out.length() > LONGEST) {
                out.append("...");
                break;
            }
            write(item, depth - 1, out.append(separator));
            separator = ", ";
        }
        out.append(closing);
    }

    private static void quote(String text, char mark, StringBuilder out) {
        out.append(mark);
        for (char one : text.substring(0, Math.min(text.length(), LONGEST)).toCharArray()) {
            int escape = ("\n\t\r\0\\" + mark).indexOf(one);
            out.append(escape < 0 ? String.valueOf(one) : "\\" + ("ntr0\\" + mark).charAt(escape));
        }
        out.append(mark);
    }

    /** Returns the fields that the student has declared, less the constants. */
    private List<Field> fieldsOf(Class<?> type) {
        List<Field> found = fields.get(type.getName());
        if (found == null) {
            found = new ArrayList<>();
            for (Class<?> one = type; one != null && own.contains(one.getName()); one = one.getSuperclass()) {
                for (Field field : one.getDeclaredFields()) {
                    boolean isConstant = Modifier.isStatic(field.getModifiers()) && Modifier.isFinal(field.getModifiers())
                            && (field.getType().isPrimitive() || field.getType() == String.class || field.isEnumConstant());
                    if (!field.isSynthetic() && !isConstant) {
                        field.setAccessible(true);
                        found.add(field);
                    }
                }
            }
            fields.put(type.getName(), found);
        }
        return found;
    }
}
