package gradewright;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Does what the grader asks of the student's classes and objects. */
final class Requests {
    final Values values = new Values();
    private final Run run;

    Requests(Run run) {
        this.run = run;
    }

    Object perform(List<Object> request) throws Throwable {
        String verb = (String) request.get(0);
        Object subject = values.decode(request.get(1));
        Object second = request.size() > 2 ? values.decode(request.get(2)) : null;
        Object third = request.size() > 3 ? values.decode(request.get(3)) : null;
        return switch (verb) {
            case "main" -> launch(load(subject), Json.list(second).toArray(new String[0]));
            case "class" -> load(subject);
            case "new" -> Members.construct(load(subject), Json.list(second));
            case "call" -> Members.call(subject, (String) second, Json.list(third));
            case "get" -> Members.field(subject, (String) second).get(subject);
            case "set" -> assign(subject, Members.field(subject, (String) second), third);
            case "text" -> text(subject);
            case "hash" -> subject.hashCode();
            case "equal" -> subject.equals(second);
            case "less" -> compare(subject, second) < 0;
            case "items" -> Values.items(subject);
            case "isa" -> load(second).isInstance(subject);
            case "implement" -> implement(load(subject), (Long) second, names(request, 3), names(request, 4));
            case "watch" -> run.loader.watch((String) subject);
            case "instances" -> instances(load(subject));
            case "linger" -> linger();
            case "map" -> map(Json.list(subject), (String) second, Json.list(third));
            case "batch" -> batch(Json.list(subject));
            default -> throw new IllegalStateException("unknown request " + verb);
        };
    }

    private Class<?> load(Object name) throws ClassNotFoundException {
        return Class.forName((String) name, false, run.loader);
    }

    /** As the launcher of JDK 25 does: with or without arguments, static or not. */
    private Object launch(Class<?> type, String[] arguments) throws Throwable {
        Method main = Members.main(type);
        Object instance = Modifier.isStatic(main.getModifiers()) ? null : Members.construct(type, List.of());
        main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
        for (boolean waiting = true; waiting; ) {
            waiting = false;
            for (Thread thread : run.threads.others()) {
                waiting |= !thread.isDaemon();
            }
            if (waiting) {
                run.ensureLive();
                Clock.glance();
            }
        }
        return null;
    }

    private Object assign(Object owner, Field field, Object value) throws IllegalAccessException {
        boolean constant = Modifier.isStatic(field.getModifiers()) && Modifier.isFinal(field.getModifiers());
        if (constant || Fit.cost(value, field.getType()) == Fit.NEVER) {
            throw new Members.Missing(List.of(Members.signature(field)));
        }
        field.set(owner, Fit.convert(value, field.getGenericType()));
        return null;
    }

    /** Object's own text holds an address, which would make feedback differ between runs. */
    private static String text(Object subject) throws NoSuchMethodException {
        boolean inherited = subject.getClass().getMethod("toString").getDeclaringClass() == Object.class;
        return inherited ? subject.getClass().getName() + "@..." : Objects.toString(subject.toString());
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object left, Object right) {
        if (left instanceof Comparable) {
            return ((Comparable<Object>) left).compareTo(right);
        }
        throw new Members.Missing(List.of());
    }

    private List<Object> map(List<Object> subjects, String method, List<Object> arguments) throws Throwable {
        List<Object> results = new ArrayList<>();
        for (Object subject : subjects) {
            results.add(Members.call(subject, method, arguments));
        }
        return results;
    }

    private List<Object> batch(List<Object> calls) throws Throwable {
        List<Object> results = new ArrayList<>();
        for (Object each : calls) {
            List<Object> call = Json.list(each);
            results.add(Members.call(call.get(0), (String) call.get(1), Json.list(call.get(2))));
        }
        return results;
    }

    private List<Object> instances(Class<?> type) {
        List<Object> found = new ArrayList<>();
        for (Object instance : run.instances.toArray()) {
            if (type.isInstance(instance)) {
                found.add(instance);
            }
        }
        return found;
    }

    private boolean linger() {
        boolean anyLeft = !run.threads.others().isEmpty();
        if (anyLeft) {
            Clock.glance();
        }
        return anyLeft;
    }

    private static List<Object> names(List<Object> request, int index) {
        return index < request.size() ? Json.list(request.get(index)) : List.of();
    }

    private Object implement(Class<?> type, long listener, List<Object> oneWay, List<Object> unheard) {
        if (!type.isInterface()) {
            throw new Members.Missing(List.of());
        }
        return Proxy.newProxyInstance(run.loader, new Class<?>[] {type}, new InvocationHandler() {
            @Override
            public Object invoke(Object self, Method method, Object[] given) {
                List<Object> arguments = given == null ? List.of() : Arrays.asList(given);
                if (method.getDeclaringClass() == Object.class) {
                    return switch (method.getName()) {
                        case "equals" -> self == given[0];
                        case "hashCode" -> (int) listener;
                        default -> "listener" + listener;
                    };
                }
                boolean returns = method.getReturnType() != void.class;
                if (!returns && unheard.contains(method.getName())) {
                    return null;
                }
                boolean waits = returns || !oneWay.contains(method.getName());
                Object answer = run.callBack(listener, method.getName(), values.encodeAll(arguments), waits);
                return returns ? Fit.convert(values.decode(answer), method.getGenericReturnType()) : null;
            }
        });
    }
}
