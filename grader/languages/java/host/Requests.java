package gradewright;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The handlers of the grader's requests about the student's classes and objects. */
final class Requests {
    final Values values;
    private final Run run;
    /** The generic type that each object was returned as, which its class no longer knows. */
    private final Map<Object, Shape> declared = new IdentityHashMap<>();
    private Members.Call latest;

    Requests(Run run) {
        this.run = run;
        values = new Values(run);
    }

    Object perform(List<Object> request) throws Throwable {
        String verb = (String) request.get(0);
        Object subject = values.decode(request.get(1));
        Object second = request.size() > 2 ? values.decode(request.get(2)) : null;
        Object third = request.size() > 3 ? values.decode(request.get(3)) : null;
        return switch (verb) {
            case "main" -> run.shutdown.launch(load(subject), Json.list(second).toArray(new String[0]));
            case "suite" -> Suite.run(run, (String) subject);
            case "class" -> load(subject);
            case "new", "call", "apply" -> make(prepare(verb, subject, second, third));
            case "prepare" -> {
                latest = prepare((String) subject, second, third, request.size() > 4
                        ? values.decode(request.get(4)) : null);
                yield null;
            }
            case "proceed" -> make(latest);
            case "argument" -> latest.argument(((Long) subject).intValue());
            case "piece" -> ((Values.Parcel) subject).nextPiece();
            case "copy" -> Encoder.plainCopy(subject);
            case "iterator" -> Values.iterator(subject);
            case "next" -> take((Iterator<?>) subject, (Long) second);
            case "get" -> Members.field(subject, (String) second).get(subject);
            case "set" -> assign(subject, Members.field(subject, (String) second), third);
            case "text" -> text(subject);
            case "hash" -> subject.hashCode();
            case "equal" -> subject.equals(ArgumentConversion.convert(second, Shape.ANY));
            case "less" -> compare(subject, second) < 0;
            case "isa" -> load(second).isInstance(subject);
            case "implement" -> implement(load(subject), (Long) second, names(request, 3), names(request, 4));
            case "watch" -> run.loader.watch((String) subject);
            case "instances" -> instances(load(subject));
            case "linger" -> run.shutdown.linger();
            case "map" -> map(Json.list(subject), (String) second, Json.list(third));
            case "batch" -> batch(Json.list(subject));
            default -> throw new IllegalStateException("unknown request " + verb);
        };
    }

    private Members.Call prepare(String verb, Object subject, Object second, Object third) throws Throwable {
        if (verb.equals("new")) {
            return Members.constructor(load(subject), Json.list(second));
        }
        if (verb.equals("call")) {
            return Members.method(subject, declared.get(subject), (String) second, Json.list(third));
        }
        Method function = Members.function(subject.getClass());
        if (function == null) {
            throw new Members.Missing(List.of());
        }
        return Members.method(subject, declared.get(subject), function.getName(), Json.list(second));
    }

    private Object make(Members.Call call) throws ReflectiveOperationException {
        try {
            Object result = call.make();
            if (call.member instanceof Method method
                    && method.getGenericReturnType() instanceof ParameterizedType type) {
                declared.put(result, call.owner.resolve(type));
            }
            return result;
        } finally {
            latest = call;
        }
    }

    private static List<Object> take(Iterator<?> iterator, long most) {
        List<Object> items = new ArrayList<>();
        while (items.size() < most && iterator.hasNext()) {
            items.add(iterator.next());
        }
        return items;
    }

    private Class<?> load(Object name) throws ClassNotFoundException {
        return Class.forName((String) name, false, run.loader);
    }

    private Object assign(Object owner, Field field, Object value) throws ReflectiveOperationException {
        boolean constant = Modifier.isStatic(field.getModifiers()) && Modifier.isFinal(field.getModifiers());
        Shape shape = Shape.of(owner.getClass()).resolve(field.getGenericType());
        if (constant || ArgumentConversion.cost(value, shape) >= ArgumentConversion.NEVER) {
            throw new Members.Missing(List.of(Members.signature(field)));
        }
        field.set(owner, ArgumentConversion.convert(value, shape));
        return null;
    }

    /** Returns an object's text. That of Object itself holds a hash, which would mean nothing in feedback. */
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
            results.add(make(prepare("call", subject, method, arguments)));
        }
        return results;
    }

    private List<Object> batch(List<Object> calls) throws Throwable {
        List<Object> results = new ArrayList<>();
        for (Object each : calls) {
            List<Object> call = Json.list(each);
            results.add(make(prepare("call", call.get(0), call.get(1), call.get(2))));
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

    private static List<Object> names(List<Object> request, int index) {
        return index < request.size() ? Json.list(request.get(index)) : List.of();
    }

    private Object implement(Class<?> type, long listener, List<Object> oneWay, List<Object> unheard) {
        if (!type.isInterface()) {
            throw new Members.Missing(List.of());
        }
        return Proxy.newProxyInstance(run.loader, new Class<?>[] {type}, new InvocationHandler() {
            @Override
            public Object invoke(Object self, Method method, Object[] given) throws ReflectiveOperationException {
                List<Object> arguments = given == null ? List.of() : Arrays.asList(given);
                if (method.getDeclaringClass() == Object.class) {
                    return Values.asObject(self, method, arguments, listener);
                }
                boolean returns = method.getReturnType() != void.class;
                if (!returns && unheard.contains(method.getName())) {
                    return null;
                }
                boolean waits = returns || !oneWay.contains(method.getName());
                Object answer = run.callBack(listener, method.getName(), values.encodeAll(arguments), waits);
                Shape result = Shape.of(type).resolve(method.getGenericReturnType());
                return returns ? ArgumentConversion.convert(values.decode(answer), result) : null;
            }
        });
    }
}
