package gradewright;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds constructors, methods and fields, whatever their visibility: that is for checks on the source to judge. */
final class Members {
    /** Nothing of that name fits. The candidates let the grader name the nearest. */
    static final class Missing extends RuntimeException {
        final List<String> candidates;

        Missing(List<String> candidates) {
            this.candidates = candidates;
        }
    }

    private static final ClassValue<List<Method>> METHODS = new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
            List<Method> methods = new ArrayList<>();
            collect(type, methods);
            return methods;
        }
    };

    private Members() {}

    /** Interfaces count too: a list from the JDK can be called only through them. */
    private static void collect(Class<?> type, List<Method> methods) {
        if (type == null) {
            return;
        }
        for (Method method : type.getDeclaredMethods()) {
            if (!method.isSynthetic()) {
                methods.add(method);
            }
        }
        collect(type.getSuperclass(), methods);
        for (Class<?> parent : type.getInterfaces()) {
            collect(parent, methods);
        }
    }

    static Method main(Class<?> type) {
        Method found = null;
        for (Class<?> owner = type; owner != Object.class && owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                boolean takesArguments = Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class});
                if (method.getName().equals("main") && (takesArguments || method.getParameterCount() == 0)) {
                    found = found == null || takesArguments && found.getParameterCount() == 0 ? method : found;
                }
            }
        }
        if (found == null) {
            throw new Missing(List.of());
        }
        found.setAccessible(true);
        return found;
    }

    static Object construct(Class<?> type, List<Object> arguments) throws ReflectiveOperationException {
        List<Constructor<?>> constructors = Arrays.asList(type.getDeclaredConstructors());
        Constructor<?> chosen = best(constructors, arguments);
        if (chosen == null) {
            throw missing(constructors);
        }
        return chosen.newInstance(convert(chosen, arguments));
    }

    static Object call(Object subject, String name, List<Object> arguments) throws ReflectiveOperationException {
        List<Method> all = METHODS.get(typeOf(subject));
        List<Method> named = new ArrayList<>();
        for (Method method : all) {
            boolean needsInstance = subject instanceof Class && !Modifier.isStatic(method.getModifiers());
            if (method.getName().equals(name) && !needsInstance) {
                named.add(method);
            }
        }
        Method chosen = best(named, arguments);
        if (chosen == null) {
            throw missing(all);
        }
        return chosen.invoke(subject, convert(chosen, arguments));
    }

    static Field field(Object subject, String name) {
        List<String> candidates = new ArrayList<>();
        for (Class<?> type = typeOf(subject); type != null; type = type.getSuperclass()) {
            List<Field> fields = new ArrayList<>(Arrays.asList(type.getDeclaredFields()));
            fields.addAll(Arrays.asList(type.getFields()));
            for (Field field : fields) {
                boolean needsInstance = subject instanceof Class && !Modifier.isStatic(field.getModifiers());
                if (field.getName().equals(name) && !needsInstance && field.trySetAccessible()) {
                    return field;
                }
                candidates.add(signature(field));
            }
        }
        throw new Missing(candidates);
    }

    static String signature(Field field) {
        String modifier = Modifier.isStatic(field.getModifiers()) ? "static " : "";
        return modifier + field.getType().getSimpleName() + " " + field.getName();
    }

    private static Class<?> typeOf(Object subject) {
        return subject instanceof Class<?> type ? type : subject.getClass();
    }

    private static <T extends Executable> T best(List<T> overloads, List<Object> arguments) {
        T best = null;
        int lowest = Fit.NEVER;
        for (T overload : overloads) {
            Class<?>[] types = overload.getParameterTypes();
            List<Object> given = gather(overload, arguments);
            int cost = types.length != given.size() ? Fit.NEVER : given == arguments ? 0 : 100;
            for (int i = 0; cost < Fit.NEVER && i < types.length; i++) {
                cost += Fit.cost(given.get(i), types[i]);
            }
            if (cost < lowest && overload.trySetAccessible()) {
                best = overload;
                lowest = cost;
            }
        }
        return best;
    }

    /** Packs the trailing arguments of a method that takes any number. */
    private static List<Object> gather(Executable overload, List<Object> arguments) {
        int fixed = overload.getParameterCount() - 1;
        if (!overload.isVarArgs() || arguments.size() < fixed
                || arguments.size() == fixed + 1 && arguments.get(fixed) instanceof Values.Written) {
            return arguments;
        }
        Values.Written rest = new Values.Written();
        rest.addAll(arguments.subList(fixed, arguments.size()));
        List<Object> gathered = new ArrayList<>(arguments.subList(0, fixed));
        gathered.add(rest);
        return gathered;
    }

    private static Object[] convert(Executable chosen, List<Object> arguments) {
        Object[] converted = gather(chosen, arguments).toArray();
        Type[] types = chosen.getGenericParameterTypes();
        types = types.length == converted.length ? types : chosen.getParameterTypes();
        for (int i = 0; i < converted.length; i++) {
            converted[i] = Fit.convert(converted[i], types[i]);
        }
        return converted;
    }

    private static Missing missing(List<? extends Executable> members) {
        List<String> candidates = new ArrayList<>();
        for (Executable member : members) {
            if (member.getDeclaringClass() != Object.class) {
                List<String> types = new ArrayList<>();
                for (Class<?> type : member.getParameterTypes()) {
                    types.add(type.getSimpleName());
                }
                String name = member instanceof Method ? member.getName() : member.getDeclaringClass().getSimpleName();
                candidates.add(name + "(" + String.join(", ", types) + ")");
            }
        }
        return new Missing(candidates);
    }
}
