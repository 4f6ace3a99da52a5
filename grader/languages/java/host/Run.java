package gradewright;

import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One fresh start of the student's code, and the conversation with the grader about it. */
final class Run {
    static volatile Run current;

    private static final byte[] OUT_OF_MEMORY = Wire.frame("limit", "memory_mb");
    private static final byte[] WAIT_AT_START = Wire.frame("wait", 0);
    private static final int MOST_FRAMES = 50;
    private static final int MOST_SWALLOWED_UNWINDS = 1000;
    /** The most one-way calls in a row. An endless loop of them must still listen now and then, to be stopped. */
    private static final int MOST_UNANSWERED = 200;

    final StudentLoader loader;
    final ProgramThreads threads;
    final Chance chance;
    final Clock clock;
    final Streams streams;
    /** Null unless this run is traced. */
    final Tracer tracer;
    final JvmShutdown shutdown = new JvmShutdown(this);
    final Identities identities = new Identities();
    final List<Object> instances = Collections.synchronizedList(new ArrayList<>());
    int dialogsSinceInput;

    private final Wire wire;
    private final Program program;
    private final Requests requests = new Requests(this);
    /** The lock of the one thread that is talking to the grader. */
    private final Object channelLock = new Object();
    private final Set<String> suiteParts = new HashSet<>();
    private final boolean oneRequest;
    private volatile boolean unwinding;
    private volatile boolean stopped;
    private boolean jvmMayBeBroken;
    private Object[] typed = {};
    private int linesRead;
    private int unwinds;
    private int unanswered;

    /** The error that unwinds the student's stack. `catch (Exception e)` lets it pass. */
    static final class Unwind extends Error {
        Unwind() {
            super(null, null, false, false);
        }
    }

    Run(Wire wire, Program program, StudentLoader loader, ProgramThreads threads, Map<String, Object> start) {
        this.wire = wire;
        this.program = program;
        this.threads = threads;
        this.loader = loader;
        chance = new Chance((Long) start.get("seed"), (Double) start.get("first"));
        clock = program.has(ProgramFeature.REAL_PACE) || program.has(ProgramFeature.REAL_DATE)
                ? new RealClock(this, (Long) start.get("clock"), program.has(ProgramFeature.REAL_DATE))
                : new VirtualClock(this, (Long) start.get("clock"));
        oneRequest = (Boolean) start.get("once");
        streams = new Streams(this, wire, (Long) start.get("output"));
        tracer = start.get("trace") == null ? null : new Tracer(this, wire, Json.map(start.get("trace")));
    }

    void serve() {
        current = this;
        Thread.interrupted();
        threads.main.setContextClassLoader(loader);
        streams.install();
        List<Object> request = null;
        while (!stopped) {
            try {
                byte[] reply = answer(request == null ? next() : request, true);
                // The grader is not listening after a reply, so no other thread may speak before it does.
                synchronized (channelLock) {
                    ensureLive();
                    sendSteps();
                    wire.send(reply);
                    request = oneRequest ? null : next();
                }
            } catch (Unwind reported) {
                request = null;
                unwinding = false;
            } catch (OutOfMemoryError full) {
                reportExhaustion(full);
                return;
            }
            stopped |= oneRequest;
        }
    }

    void traceText(String kind, String text) {
        if (tracer != null) {
            tracer.printed(kind, text);
        }
    }

    private void sendSteps() {
        if (tracer != null) {
            tracer.pause();
        }
    }

    private void reportExhaustion(OutOfMemoryError full) {
        boolean ofThreads = full.getMessage() != null && full.getMessage().contains("native thread");
        Host.reserve = null;
        try {
            wire.send("at", ownFrames(full.getStackTrace()));
        } finally {
            wire.send(ofThreads ? Wire.frame("limit", "threads") : OUT_OF_MEMORY);
        }
    }

    /** Gives the next part of a suite its own chance and identities, whatever the tests before it have used. */
    void restartFor(String part) {
        if (suiteParts.add(part)) { // The same stream again would repeat what must be unique, such as a UUID.
            chance.restart(part.hashCode());
            identities.restart(part.hashCode());
        }
    }

    boolean isUnwinding() {
        return unwinding || stopped;
    }

    boolean endedCleanly() {
        return stopped && !jvmMayBeBroken;
    }

    void ensureLive() {
        if (unwinding || stopped) {
            if (++unwinds > MOST_SWALLOWED_UNWINDS) {
                wire.flush();
                throw Wire.quit();
            }
            throw new Unwind();
        }
    }

    /** Ends the run at once, with the status that a shell would see. */
    Unwind halt(int status) {
        return abandon(Wire.frame("exit", status & 0xFF, clock.elapsedMillis()));
    }

    /** Ends the run with an exception that would otherwise be swallowed, or end another thread unnoticed. */
    Unwind crash(Throwable thrown) {
        return abandon(Wire.frame("thrown", describe(thrown), clock.elapsedMillis()));
    }

    Unwind reportLimit(String limit) {
        ensureLive();
        wire.send("at", ownFrames(new Throwable().getStackTrace()));
        return abandon(Wire.frame("limit", limit));
    }

    /** Answers the request in hand at once, and silences whatever the student's code does on its way out. */
    private Unwind abandon(byte[] frame) {
        ensureLive();
        sendSteps();
        unwinding = true;
        wire.send(frame);
        wire.flush();
        // A real exit runs no `finally`, which might write a file.
        if (oneRequest && (program.has(ProgramFeature.FILES) || !threads.isAlone())) {
            throw Wire.quit();
        }
        threads.interruptOthers();
        return new Unwind();
    }

    /** Returns the next line that is typed, with its end, or null at the end of input. */
    byte[] awaitInput() {
        synchronized (channelLock) {
            ensureLive();
            if (tracer != null) {
                tracer.printed("wait", "");
                tracer.pause();
            }
            long millis = clock.elapsedMillis();
            wire.send(millis == 0 ? WAIT_AT_START : Wire.frame("wait", millis));
            while (linesRead == typed.length) {
                receive();
            }
            dialogsSinceInput = 0;
            String line = (String) typed[linesRead++];
            if (tracer != null) {
                tracer.printed("input", line == null ? "" : line.concat("\n"));
            }
            return line == null ? null : withEnd(line.getBytes(StandardCharsets.UTF_8));
        }
    }

    private static byte[] withEnd(byte[] text) {
        byte[] line = new byte[text.length + 1];
        System.arraycopy(text, 0, line, 0, text.length);
        line[text.length] = '\n';
        return line;
    }

    private void type(Object[] lines) {
        int unread = typed.length - linesRead;
        typed = Arrays.copyOfRange(typed, linesRead, typed.length + lines.length);
        System.arraycopy(lines, 0, typed, unread, lines.length);
        linesRead = 0;
    }

    /** Hands a listener's call to the check, which may call back in before it answers. */
    Object callBack(long listener, String method, List<Object> arguments, boolean needsAnswer) {
        synchronized (channelLock) {
            ensureLive();
            boolean waits = needsAnswer || ++unanswered % MOST_UNANSWERED == 0;
            sendSteps();
            wire.send("callback", listener, method, arguments, clock.elapsedMillis(), waits);
            if (!waits) {
                return null;
            }
            List<Object> request = next();
            for (; !request.get(0).equals("answer"); request = next()) {
                byte[] reply = answer(request, false);
                sendSteps();
                wire.send(reply);
            }
            return request.get(1);
        }
    }

    private List<Object> next() {
        synchronized (channelLock) {
            List<Object> request = receive();
            while (request == null) {
                request = receive();
            }
            return request;
        }
    }

    /** Returns the next request, or null for one that needs no answer. */
    private List<Object> receive() {
        List<Object> request = wire.receive();
        switch ((String) request.get(0)) {
            case "stop" -> {
                stopped = true;
                threads.interruptOthers();
                throw new Unwind();
            }
            case "type" -> type(Json.list(request.get(1)).toArray());
            case "untype" -> linesRead = typed.length;
            default -> {
                return request;
            }
        }
        return null;
    }

    private byte[] answer(List<Object> request, boolean outermost) {
        try {
            Object value = requests.perform(request);
            if (outermost && !oneRequest) {
                threads.settle();
            }
            return Wire.frame("value", requests.values.encode(value), clock.elapsedMillis());
        } catch (Members.Missing missing) {
            return Wire.frame("missing", missing.candidates);
        } catch (Throwable thrown) {
            while ((thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError)
                    && thrown.getCause() != null) {
                thrown = thrown.getCause();
            }
            ensureLive();
            if (thrown instanceof OutOfMemoryError full) {
                throw full;
            }
            // An overflow can leave a class of the JDK's half initialised.
            jvmMayBeBroken |= thrown instanceof StackOverflowError;
            return Wire.frame("thrown", describe(thrown), clock.elapsedMillis());
        }
    }

    private Map<String, Object> describe(Throwable thrown) {
        List<Object> types = new ArrayList<>();
        for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
            types.add(type.getSimpleName());
        }
        List<Object> frames = ownFrames(thrown.getStackTrace());
        String message = thrown.getMessage() == null ? "" : HideHostNames.text(thrown.getMessage());
        message = message.replace(Host.FOLDER + java.io.File.separator, ""); // Its name differs from run to run.
        return Map.of("types", types, "message", message, "frames", frames);
    }

    /** Returns the frames in the student's code, in the form that the grader takes. */
    List<Object> ownFrames(StackTraceElement[] trace) {
        List<Object> frames = new ArrayList<>();
        for (StackTraceElement frame : trace) {
            if (loader.owns(frame.getClassName()) && frames.size() < MOST_FRAMES) {
                frames.add(List.of(frame.getClassName(), frame.getLineNumber(), frame.getMethodName()));
            }
        }
        return frames;
    }
}
