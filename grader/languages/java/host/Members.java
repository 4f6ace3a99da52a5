package gradewright;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The lookup of constructors, methods and fields. It ignores visibility, which checks on the source judge. */
final class Members {
    /** The exception for a name that no member fits. The candidates let the grader name the nearest. */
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

    /** Collects a type's methods, with those of its interfaces: a list from the JDK can be called only by them. */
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

    /** A call with its member chosen and its arguments converted, so that all that is left is the student's work. */
    static final class Call {
        final Executable member;
        final Shape owner;
        private final Object subject;
        private final Object[] converted;
        private final boolean gathered;

        private Call(Executable member, Object subject, Shape owner, List<Object> arguments)
                throws ReflectiveOperationException {
            this.member = member;
            this.owner = owner;
            this.subject = subject;
            List<Object> given = gather(member, arguments);
            gathered = given != arguments;
            converted = given.toArray();
            Type[] types = parameterTypes(member);
            for (int i = 0; i < converted.length; i++) {
                converted[i] = ArgumentConversion.convert(converted[i], owner.resolve(types[i]));
            }
        }

        Object make() throws ReflectiveOperationException {
            return member instanceof Method method
                    ? method.invoke(subject, converted)
                    : ((Constructor<?>) member).newInstance(converted);
        }

        /** The very object that the student's code is given. */
        Object argument(int index) {
            int last = converted.length - 1;
            return gathered && index >= last ? Array.get(converted[last], index - last) : converted[index];
        }
    }

    static Object construct(Class<?> type, List<Object> arguments) throws ReflectiveOperationException {
        return constructor(type, arguments).make();
    }

    static Call constructor(Class<?> type, List<Object> arguments) throws ReflectiveOperationException {
        List<Constructor<?>> constructors = Arrays.asList(type.getDeclaredConstructors());
        Constructor<?> chosen = best(constructors, Shape.of(type), arguments);
        if (chosen == null) {
            throw missing(constructors);
        }
        return new Call(chosen, null, Shape.of(type), arguments);
    }

    /** Prepares a call. `declared` is the type that the subject was returned as, if that says more than its class. */
    static Call method(Object subject, Shape declared, String name, List<Object> arguments)
            throws ReflectiveOperationException {
        List<Method> all = METHODS.get(typeOf(subject));
        List<Method> named = new ArrayList<>();
        for (Method method : all) {
            // A lambda's class is synthetic, and its types are its interface's.
            if (method.getName().equals(name) && !method.getDeclaringClass().isSynthetic()
                    && (!(subject instanceof Class) || Modifier.isStatic(method.getModifiers()))) {
                named.add(method);
            }
        }
        Shape owner = declared != null ? declared : Shape.of(typeOf(subject));
        Method chosen = best(named, owner, arguments);
        if (chosen == null) {
            throw missing(all);
        }
        return new Call(chosen, subject, owner, arguments);
    }

    /** The method by which an object of this class is used as a function; null if there is none. */
    static Method function(Class<?> type) {
        for (Class<?> parent : type.getInterfaces()) {
            if (Shape.soleMethod(parent) != null) {
                return Shape.soleMethod(parent);
            }
        }
        return type.getSuperclass() == null ? null : function(type.getSuperclass());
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

    private static <T extends Executable> T best(List<T> overloads, Shape owner, List<Object> arguments) {
        T best = null;
        int lowest = ArgumentConversion.NEVER;
        for (T overload : overloads) {
            Type[] types = parameterTypes(overload);
            List<Object> given = gather(overload, arguments);
            int cost = types.length != given.size() ? ArgumentConversion.NEVER : given == arguments ? 0 : 100;
            for (int i = 0; cost < ArgumentConversion.NEVER && i < types.length; i++) {
                cost += ArgumentConversion.cost(given.get(i), owner.resolve(types[i]));
            }
            boolean better = cost < lowest || cost == lowest && best != null && precedes(overload, best);
            if (better && overload.trySetAccessible()) {
                best = overload;
                lowest = cost;
            }
        }
        return best;
    }

    /** Whether `one` wins a tie: by being more specific, or else by its text, since reflection has no set order. */
    private static boolean precedes(Executable one, Executable other) {
        if (accepts(one, other) || accepts(other, one)) {
            return !accepts(one, other);
        }
        return Arrays.toString(one.getParameterTypes()).compareTo(Arrays.toString(other.getParameterTypes())) < 0;
    }

    private static boolean accepts(Executable wider, Executable narrower) {
        Class<?>[] wide = wider.getParameterTypes();
        Class<?>[] narrow = narrower.getParameterTypes();
        boolean all = wide.length == narrow.length;
        for (int i = 0; all && i < wide.length; i++) {
            all = wide[i].isAssignableFrom(narrow[i]);
        }
        return all;
    }

    /** Returns the parameter types. The generic ones lack what the compiler adds to an inner class's constructor. */
    private static Type[] parameterTypes(Executable member) {
        Type[] generic = member.getGenericParameterTypes();
        return generic.length == member.getParameterCount() ? generic : member.getParameterTypes();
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

    private static Missing missing(List<? extends Executable> members) {
        List<String> candidates = new ArrayList<>();
        for (Executable member : members) {
            if (member.getDeclaringClass() != Object.class) {
                List<String> types = new ArrayList<>();
                for (Type type : parameterTypes(member)) {
                    types.add(type.getTypeName().replaceAll("[\\w.$]*[.$]", ""));
                }
                String name = member instanceof Method ? member.getName() : member.getDeclaringClass().getSimpleName();
                candidates.add(name + "(" + String.join(", ", types) + ")");
            }
        }
        return new Missing(candidates);
    }
}
