package gradewright;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reports the steps that the student's code takes. Only a run that explains a failure is traced. It counts every step
 * of one thread, and describes those inside its windows. The public methods are for the calls that TraceCalls adds.
 */
public final class Tracer {
    private static final int EVENTS_IN_A_FRAME = 50;
    private static final int LONGEST_PRINT = 10_000;
    private static final int MOST_CALLS = 8;
    private static final Step UNSEEN = new Step(null);

    private final Run run;
    private final Wire wire;
    private final List<Object> origins;
    private final List<Object> windows;
    private final long most;
    private final ValueText text;
    private final Set<String> seen = new HashSet<>();
    private final List<Object> events = new ArrayList<>();
    private volatile Thread followed;
    private final boolean goesOn;
    private volatile boolean isCut;
    private long count;
    private String unsent;
    private Object result;
    private boolean describing;
    /** A test may put any stream in the place of System.out, so there we listen in front of it. */
    private boolean inTest;
    private PrintStream listener;
    private Listening listening;

    Tracer(Run run, Wire wire, Map<String, Object> settings) {
        this.run = run;
        this.wire = wire;
        origins = Json.list(settings.get("origins"));
        windows = Json.list(settings.get("windows"));
        most = (Long) settings.get("most");
        goesOn = Boolean.TRUE.equals(settings.get("goes_on"));
        text = new ValueText(origins, run.loader);
    }

    /** One step, which takes the values of its variables in the order in which its site names them. */
    public static final class Step {
        private final Tracer tracer;
        private final List<Object> values = new ArrayList<>();

        private Step(Tracer tracer) {
            this.tracer = tracer;
        }

        public Step with(boolean value) { return tracer == null ? this : with((Object) value); }
        public Step with(char value) { return tracer == null ? this : with((Object) value); }
        public Step with(int value) { return tracer == null ? this : with((Object) value); }
        public Step with(long value) { return tracer == null ? this : with((Object) value); }
        public Step with(float value) { return tracer == null ? this : with((Object) value); }
        public Step with(double value) { return tracer == null ? this : with((Object) value); }

        public Step with(Object value) {
            if (tracer != null) {
                values.add(value);
            }
            return this;
        }

        public void done() {
            if (tracer != null) {
                tracer.describe(values, new Throwable().getStackTrace());
            }
        }
    }

    public static void returns(boolean value) { returns((Object) value); }
    public static void returns(char value) { returns((Object) value); }
    public static void returns(int value) { returns((Object) value); }
    public static void returns(long value) { returns((Object) value); }
    public static void returns(float value) { returns((Object) value); }
    public static void returns(double value) { returns((Object) value); }

    public static void returns(Object value) {
        Tracer tracer = Run.current.tracer;
        if (tracer != null && tracer.followed == Thread.currentThread() && !tracer.describing) {
            tracer.result = value;
        }
    }

    public static Step at(String site) {
        Tracer tracer = Run.current.tracer;
        return tracer == null || tracer.isCut ? UNSEEN : tracer.step(site);
    }

    private Step step(String site) {
        if (!isSeen(site)) {
            return UNSEEN;
        }
        if (count >= most) {
            cut();
            return UNSEEN;
        }
        for (Object window : windows) {
            if ((Long) Json.list(window).get(0) <= count && count <= (Long) Json.list(window).get(1)) {
                return new Step(this);
            }
        }
        return UNSEEN;
    }

    /** From here on only prints are reported. A run that would never end is ended. */
    private void cut() {
        isCut = true;
        unsent = null;
        add("cut", "", 0);
        if (!goesOn) {
            throw run.halt(0);
        }
    }

    /** Notes that a line has run, and counts it as a step if this is the thread that we follow. */
    private synchronized boolean isSeen(String site) {
        if (describing) {
            return false;
        }
        if (seen.add(site)) {
            String[] words = site.split(" ");
            add("ran", words[1], Long.valueOf(words[2]));
        }
        followed = followed == null ? Thread.currentThread() : followed;
        if (followed != Thread.currentThread()) {
            return false;
        }
        if (inTest && System.out != listener) {
            listening = new Listening(System.out);
            listener = new PrintStream(listening, true, StandardCharsets.UTF_8);
            System.setOut(listener);
        }
        count++;
        unsent = site;
        return true;
    }

    /** Counts from the beginning, in whichever thread the next test runs. */
    synchronized void beginTest() {
        pause();
        inTest = true;
        isCut = false;
        followed = null;
        count = 0;
        seen.clear();
    }

    /** Sends all that is known, with the latest step, before the host answers or waits. */
    synchronized void pause() {
        if (unsent != null) {
            describe(null, new StackTraceElement[0]);
        }
        flush();
    }

    /** Reports text that is printed or read, or with "wait" that the program is about to read. */
    synchronized void printed(String kind, String printed) {
        List<StackTraceElement> own = own(new Throwable().getStackTrace());
        for (int start = 0; start == 0 || start < printed.length(); start += LONGEST_PRINT) {
            add(kind, own.isEmpty() ? "" : own.get(0).getClassName(), own.isEmpty() ? 0 : own.get(0).getLineNumber(),
                    printed.substring(start, Math.min(printed.length(), start + LONGEST_PRINT)));
        }
    }

    private synchronized void describe(List<Object> values, StackTraceElement[] stack) {
        if (unsent == null) {
            return;
        }
        List<String> site = Arrays.asList(unsent.split(" "));
        List<StackTraceElement> own = own(stack);
        List<Object> calls = new ArrayList<>();
        calls.add(nameOf(site.get(1), site.get(3)));
        for (int caller = 1; caller < Math.min(own.size(), MOST_CALLS); caller++) {
            calls.add(0, nameOf(own.get(caller).getClassName(), own.get(caller).getMethodName()));
        }
        unsent = null;
        describing = true;
        try {
            add(site.get(0), site.get(1), Long.valueOf(site.get(2)), site.get(0).equals("return") ? text.of(result) : "",
                    own.size(), calls, values == null ? null : text.variables(site.get(1), site.subList(4, site.size()), values));
        } finally {
            describing = false;
        }
    }

    private List<StackTraceElement> own(StackTraceElement[] stack) {
        List<StackTraceElement> own = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            if (origins.contains(frame.getClassName())) {
                own.add(frame);
            }
        }
        return own;
    }

    private static String nameOf(String owner, String name) {
        owner = owner.substring(Math.max(owner.lastIndexOf('.'), owner.lastIndexOf('$')) + 1);
        return name.equals("<init>") ? "new " + owner : name.equals("<clinit>") ? "static " + owner
                : name.startsWith("lambda$") ? "lambda" : name;
    }

    private synchronized void add(String kind, Object... more) {
        List<Object> event = new ArrayList<>(List.of(kind, count));
        event.addAll(Arrays.asList(more));
        events.add(event);
        if (events.size() >= EVENTS_IN_A_FRAME) {
            flush();
        }
    }

    private void flush() {
        if (!events.isEmpty() && !run.isUnwinding()) {
            wire.send("trace", events);
        }
        events.clear();
    }

    private final class Listening extends OutputStream {
        private final PrintStream target;

        Listening(PrintStream target) {
            this.target = target;
        }

        @Override
        public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            if (this == listening) { // An earlier one may lie behind this one.
                printed("output", new String(bytes, offset, length, StandardCharsets.UTF_8));
            }
            target.write(bytes, offset, length);
        }

        @Override
        public void flush() {
            target.flush();
        }
    }
}
