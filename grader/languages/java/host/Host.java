package gradewright;

import java.lang.reflect.Field;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/** Serves one submission: run after run, each with fresh classes and a thread of its own. */
public final class Host {
    private static final long STACK_BYTES = 4 << 20;
    private static final int FLUSH_MILLIS = 20;
    private static final int PATIENCE_TICKS = 50;

    public static void main(String[] arguments) throws InterruptedException {
        Wire wire = new Wire();
        Map<String, Object> build = Json.map(wire.receive().get(1));
        Map<String, byte[]> classes = new HashMap<>();
        for (Map.Entry<String, Object> entry : Json.map(build.get("classes")).entrySet()) {
            classes.put(entry.getKey(), Base64.getDecoder().decode((String) entry.getValue()));
        }
        fixIterationOrder();
        Properties properties = (Properties) System.getProperties().clone();
        Threads threads = new Threads();
        StudentLoader forConsoles = new StudentLoader(classes);
        while (true) {
            wire.send("ready");
            List<Object> request = wire.receive();
            while (!request.get(0).equals("start")) {
                request = wire.receive();
            }
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(Locale.US);
            TimeZone.setDefault(null);
            Thread.setDefaultUncaughtExceptionHandler(null);
            Map<String, Object> start = Json.map(request.get(1));
            forConsoles = forConsoles.asNew();
            StudentLoader loader = (Boolean) start.get("once") ? forConsoles : new StudentLoader(classes);
            supervise(new Run(wire, loader, threads, start), wire);
            if (!threads.endAll()) {
                throw Wire.quit();
            }
        }
    }

    /** Flushing from here shows what a program printed before it began to loop. */
    private static void supervise(Run run, Wire wire) throws InterruptedException {
        Thread thread = new Thread(null, run, "main", STACK_BYTES);
        thread.setContextClassLoader(run.loader);
        thread.start();
        int unwinding = 0;
        for (thread.join(FLUSH_MILLIS); thread.isAlive(); thread.join(FLUSH_MILLIS)) {
            wire.flush();
            unwinding = run.isUnwinding() ? unwinding + 1 : 0;
            if (unwinding > PATIENCE_TICKS) {
                throw Wire.quit();
            }
        }
        if (!run.endedCleanly()) {
            wire.flush();
            throw Wire.quit();
        }
    }

    /** Set.of and Map.of iterate in an order that the JVM draws from the real clock as it starts. */
    private static void fixIterationOrder() {
        try {
            Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            sun.misc.Unsafe unsafe = (sun.misc.Unsafe) instance.get(null);
            Class<?> owner = Class.forName("java.util.ImmutableCollections");
            Field salt = owner.getDeclaredField("SALT32L");
            Field reverse = owner.getDeclaredField("REVERSE");
            unsafe.putLong(unsafe.staticFieldBase(salt), unsafe.staticFieldOffset(salt), 0x243F6A88L);
            unsafe.putBoolean(unsafe.staticFieldBase(reverse), unsafe.staticFieldOffset(reverse), false);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherJvm) {
            // Only that order is then left to the JVM.
        }
    }
}
