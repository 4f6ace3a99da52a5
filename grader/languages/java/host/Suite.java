package gradewright;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs a course's tests under their own framework, and reports each as it begins and ends. */
final class Suite {
    private static final int LONGEST = 3000;
    private static final int MOST_FRAMES = 50;

    /** Compiled against the assignment's own copy of a framework, so it is found by name. */
    interface Framework {
        /** With `wanted` null, all the tests of these classes. */
        void run(List<Class<?>> classes, List<Object> wanted, Suite suite) throws Exception;
    }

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
        try {
            for (Object entry : Json.list(plan.get("frameworks"))) {
                List<Class<?>> classes = new ArrayList<>();
                for (Object name : Json.list(Json.list(entry).get(1))) {
                    classes.add(Class.forName((String) name, false, loader));
                }
                Class<?> runner = Class.forName("gradewright." + Json.list(entry).get(0));
                List<Object> wanted = plan.get("wanted") == null ? null : Json.list(plan.get("wanted"));
                ((Framework) runner.getDeclaredConstructor().newInstance()).run(classes, wanted, this);
            }
            return null;
        } catch (Exception | LinkageError broken) {
            return broken + (broken.getCause() == null ? "" : ", caused by " + broken.getCause());
        }
    }

    void begin(String key, boolean group) {
        printed.reset();
        grader.accept(Json.write(Map.of("event", "begin", "key", key, "group", group)));
    }

    /** The caller adds what it knows, and then calls `tell`. */
    Map<String, Object> ending(String key, boolean group, String status, Throwable thrown) {
        Map<String, Object> event = new LinkedHashMap<>(Map.of("event", "end", "key", key, "group", group, "status", status));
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

    /** A warm-up run, from which the JVM learns what to keep in its archive of classes. */
    public static void main(String[] arguments) {
        new Suite(Suite.class.getClassLoader(), event -> {}).run(Map.of("frameworks", List.of(List.of(arguments[0], List.of(arguments[1])))));
        System.exit(0);
    }
}
