package gradewright;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/** The host's main class. It serves one submission, run after run, for as long as the JVM is as good as new. */
public final class Host {
    /** The runs that one JVM serves for a program that opens files. Those left open add up to the system's limit. */
    private static final int MOST_RUNS_WITH_FILES = 32;

    static final String FOLDER = System.getProperty("user.dir");

    /** Spare memory, which is freed when the heap is full, to make room for the report. */
    static byte[] reserve = new byte[1 << 19];

    public static void main(String[] arguments) throws IOException {
        Wire wire = new Wire();
        Program program = new Program(Json.map(wire.receive().get(1)));
        try {
            serve(program, wire);
        } finally {
            wire.flush();
            Wire.quit();
        }
    }

    private static void serve(Program program, Wire wire) {
        JvmInternals.fixIterationOrder();
        System.setProperty("user.home", FOLDER);
        System.setProperty("java.io.tmpdir", FOLDER);
        System.setProperty("java.class.path", ".");
        Properties properties = (Properties) System.getProperties().clone();
        Locale.setDefault(Locale.US);
        Thread.setDefaultUncaughtExceptionHandler(new HideHostNames());
        ProgramThreads threads = new ProgramThreads();
        threads.startHostThread(new ProgressReporter(wire, program, threads), "ProgressReporter");
        StudentLoader untraced = new StudentLoader(program);
        boolean isSpent = false;
        for (int runs = 1; ; runs++) {
            Map<String, Object> start = awaitStart(wire, isSpent);
            untraced = untraced.asNew();
            StudentLoader loader = start.get("trace") == null ? untraced
                    : new StudentLoader(program, Json.list(Json.map(start.get("trace")).get("origins")));
            Run run = new Run(wire, program, loader, threads, start);
            run.serve();
            isSpent |= needsNewJvm(program, runs);
            if (!run.endedCleanly() || isSpent && !isWorthKeeping()) {
                return;
            }
            if (!isSpent && !(Boolean) start.get("once")) {
                threads.awaitEndOfOthers();
            }
            if (!threads.isAlone() || program.has(ProgramFeature.THREADS) && !JvmInternals.restartThreadNames()) {
                return;
            }
            if (program.has(ProgramFeature.SETTINGS)) {
                System.setProperties((Properties) properties.clone());
                Locale.setDefault(Locale.US);
                TimeZone.setDefault(null);
            }
        }
    }

    /** A spent JVM is fit for no verdict. One that has set up JUnit can still trace a test, and save a slow start. */
    private static boolean isWorthKeeping() {
        return Suite.current != null && File.separatorChar != '\\';
    }

    private static Map<String, Object> awaitStart(Wire wire, boolean isSpent) {
        wire.send(isSpent ? "spent" : "ready");
        List<Object> request = wire.receive();
        while (!request.get(0).equals("start")) {
            request = wire.receive();
        }
        return Json.map(request.get(1));
    }

    private static boolean needsNewJvm(Program program, int runs) {
        // Windows cannot remove a file that is still open, so the next run would find it.
        int mostWithFiles = File.separatorChar == '\\' ? 1 : MOST_RUNS_WITH_FILES;
        return program.has(ProgramFeature.LASTING_STATE)
                || program.plain && (program.has(ProgramFeature.THREADS) || program.has(ProgramFeature.SETTINGS))
                || program.has(ProgramFeature.FILES) && runs >= mostWithFiles;
    }
}
