package gradewright;

import java.nio.charset.StandardCharsets;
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
        boolean restores = false;
        for (byte[] classFile : classes.values()) {
            restores |= mayChangeDefaults(classFile);
        }
        Internals.fixIterationOrder();
        Locale.setDefault(Locale.US);
        Properties properties = (Properties) System.getProperties().clone();
        Threads threads = new Threads();
        StudentLoader forConsoles = new StudentLoader(classes);
        while (true) {
            wire.send("ready");
            List<Object> request = wire.receive();
            while (!request.get(0).equals("start")) {
                request = wire.receive();
            }
            if (restores) {
                restoreDefaults(properties);
            }
            Map<String, Object> start = Json.map(request.get(1));
            forConsoles = forConsoles.asNew();
            StudentLoader loader = (Boolean) start.get("once") ? forConsoles : forConsoles.fresh();
            supervise(new Run(wire, loader, threads, start), wire);
            if (!threads.endAll()) {
                wire.flush();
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

    private static boolean mayChangeDefaults(byte[] classFile) {
        String text = new String(classFile, StandardCharsets.ISO_8859_1);
        return text.contains("Propert") || text.contains("setDefault") || text.contains("reflect")
                || text.contains("findStatic");
    }

    private static void restoreDefaults(Properties properties) {
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(Locale.US);
        TimeZone.setDefault(null);
        Thread.setDefaultUncaughtExceptionHandler(null);
    }
}
