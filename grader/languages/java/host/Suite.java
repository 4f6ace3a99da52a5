package gradewright;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.zip.CRC32;

/** Runs a course's tests under their own framework, and reports each as it begins and ends. */
final class Suite {
    static final String PLANTED = "GradewrightPlanted";
    static volatile Suite current;

    private static final int LONGEST = 3000;
    private static final int MOST_FRAMES = 50;

    /** Compiled against the assignment's own copy of a framework, so it is found by name. */
    interface Framework {
        /** These are all of the course's classes, and the framework says which hold tests. */
        void run(List<Class<?>> classes, Suite suite) throws Exception;
    }

    /** The keys of the tests to run, or null for all. */
    List<Object> wanted;
    /** In a plain run, the folder of classes that a framework may search by itself. */
    File folder;
    /** The classes whose `equals` has been tried during this test. */
    final Set<Class<?>> probed = ConcurrentHashMap.newKeySet();
    volatile boolean metWildcard;

    private List<Object> unwanted;
    private List<Object> courseClasses;
    private final ClassLoader loader;
    private final Consumer<String> grader;
    private final Printed printed = new Printed();

    /** Keeps the beginning alone, so that a test may print as much as it likes. */
    private static final class Printed extends ByteArrayOutputStream {
        @Override
        public synchronized void write(int one) {
            if (count < LONGEST) {
                super.write(one);
            }
        }

        @Override
        public synchronized void write(byte[] bytes, int from, int length) {
            super.write(bytes, from, Math.max(0, Math.min(length, LONGEST - count)));
        }
    }

    Suite(ClassLoader loader, Consumer<String> grader) {
        this.loader = loader;
        this.grader = grader;
    }

    static Object run(Run run, String plan) {
        return new Suite(run.loader, event -> run.callBack(0, "event", List.of(event), true)).run(Json.map(Json.parse(plan)));
    }

    /** Returns the reason if a framework could not run at all. */
    String run(Map<String, Object> plan) {
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(PrintStream.nullOutputStream()));
        Thread.currentThread().setContextClassLoader(loader);
        current = this;
        wanted = plan.get("wanted") == null ? null : Json.list(plan.get("wanted"));
        unwanted = Json.list(plan.getOrDefault("unwanted", List.of()));
        courseClasses = Json.list(plan.get("classes"));
        try {
            List<Class<?>> classes = new ArrayList<>();
            for (Object name : courseClasses) {
                if (!((String) name).matches(".*\\$\\d.*")) { // No test is in a local or an anonymous class.
                    classes.add(Class.forName((String) name, false, loader));
                }
            }
            for (Object name : Json.list(plan.get("runners"))) {
                ((Framework) Class.forName("gradewright." + name).getDeclaredConstructor().newInstance()).run(classes, this);
            }
            return null;
        } catch (Exception | LinkageError broken) {
            return broken + (broken.getCause() == null ? "" : ", caused by " + broken.getCause());
        }
    }

    /** Whether the grader has ruled this test out. It sends only checksums, since a key may be a hidden test's. */
    boolean isUnwanted(String key) {
        CRC32 checksum = new CRC32();
        checksum.update(key.getBytes(StandardCharsets.UTF_8));
        return unwanted.contains(checksum.getValue());
    }

    boolean wantsAny(String prefix) {
        for (Object key : wanted == null ? List.of(prefix) : wanted) {
            if (((String) key).startsWith(prefix)) {
                return true;
            }
        }
        return prefix.contains(PLANTED);
    }

    /** Whether the nearest caller that is not the framework's or the JDK's is a test. */
    boolean calledByTest(StackTraceElement[] frames) {
        for (StackTraceElement frame : frames) {
            if (!frame.getMethodName().equals("equals") && loader instanceof StudentLoader work && work.owns(frame.getClassName())) {
                return courseClasses.contains(frame.getClassName());
            }
        }
        return false;
    }

    /** `family` is what the keys of the other cases of the same method start with. */
    void begin(String key, boolean group, String name, String family) {
        printed.reset();
        probed.clear();
        metWildcard = false;
        if (Run.current != null && Run.current.tracer != null) {
            Run.current.tracer.beginTest();
        }
        tell(Map.of("event", "begin", "key", key, "group", group, "name", cut(name), "family", family));
    }

    /** Adds what Gradescope's `@GradedTest` says. Each course has its own copy of it, so it is known by name. */
    static void addMarks(Iterable<Annotation> annotations, Map<String, Object> event) {
        for (Annotation annotation : annotations) {
            Class<?> type = annotation.annotationType();
            for (Method member : type.getSimpleName().equals("GradedTest") ? type.getDeclaredMethods() : new Method[0]) {
                Object value;
                try {
                    member.setAccessible(true);
                    value = member.invoke(annotation);
                } catch (ReflectiveOperationException unreadable) {
                    throw new IllegalStateException(unreadable);
                }
                String name = member.getName();
                if (value instanceof Number points && (name.equals("max_score") || name.equals("points"))) {
                    event.put("weight", points.doubleValue());
                } else if (name.equals("visibility")) {
                    event.put("hidden", !value.toString().equalsIgnoreCase("visible"));
                } else if (name.equals("name") && !value.equals(member.getDefaultValue())) {
                    event.put("title", cut(value.toString()));
                }
            }
        }
    }

    /** The caller adds what it knows, and then calls `tell`. */
    Map<String, Object> ending(String key, boolean group, String status, Throwable thrown) {
        Map<String, Object> event = new LinkedHashMap<>(Map.of("event", "end", "key", key, "group", group, "status", status));
        if (metWildcard && !group) {
            event.put("forgery", "equals_everything");
        }
        if (thrown != null && status.equals("skipped")) {
            event.put("reason", cut(thrown.getMessage()));
        } else if (thrown != null) {
            describe(thrown, event);
        }
        return event;
    }

    void tell(Map<String, Object> event) {
        grader.accept(Json.write(event));
    }

    private void describe(Throwable thrown, Map<String, Object> event) {
        int depth = 0;
        for (Throwable cause = thrown; cause != null && depth++ < MOST_FRAMES; cause = cause.getCause()) {
            boolean unbuilt = cause.getClass() == LinkageError.class;
            thrown = unbuilt || thrown instanceof ExceptionInInitializerError ? cause : thrown;
        }
        List<Object> types = new ArrayList<>();
        for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
            types.add(type.getSimpleName());
        }
        List<Object> frames = new ArrayList<>();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            boolean ours = loader instanceof StudentLoader work && work.owns(frame.getClassName());
            List<Object> place = List.of(frame.getClassName(), frame.getLineNumber(), frame.getMethodName());
            if (ours && frames.size() < MOST_FRAMES && !frames.contains(place)) {
                frames.add(place);
            }
        }
        String message = HideHostNames.text(cut(thrown.getMessage()));
        event.put("exception", Map.of("types", types, "message", message, "frames", frames));
        event.put("assertion", thrown instanceof AssertionError || types.get(0).equals("MultipleFailureException"));
        event.put("timed_out", message.matches("(?s).*(timed out after|exceeded timeout of) \\d.*"));
        event.put("output", printed.toString(StandardCharsets.UTF_8));
    }

    static String cut(String text) {
        return text == null ? "" : new String(text.substring(0, Math.min(text.length(), LONGEST)).getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
    }

    /**
     * A plain run: an ordinary class loader, and none of the host's changes. The plan is a line of input. With arguments
     * it is a warm-up, from which the JVM learns what to keep in its archive of classes.
     */
    public static void main(String[] arguments) throws IOException {
        if (arguments.length > 0) {
            new Suite(Suite.class.getClassLoader(), event -> {}).run(Map.of("runners", List.of(arguments[0]), "classes", List.of(arguments[1])));
            System.exit(0);
        }
        PrintStream grader = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        Map<String, Object> plan = Json.map(Json.parse(new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine()));
        System.setIn(InputStream.nullInputStream());
        List<URL> path = new ArrayList<>();
        for (Object entry : Json.list(plan.get("path"))) {
            path.add(new File((String) entry).getAbsoluteFile().toURI().normalize().toURL());
        }
        Suite suite = new Suite(new URLClassLoader(path.toArray(new URL[0])), grader::println);
        suite.folder = new File((String) Json.list(plan.get("path")).get(0));
        String reason = suite.run(plan);
        suite.tell(reason == null ? Map.of("event", "finished") : Map.of("event", "refused", "reason", reason));
        Runtime.getRuntime().halt(0);
    }
}
