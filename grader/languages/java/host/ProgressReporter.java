package gradewright;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The thread that reports on a slow step: what has been printed so far, and where the program is. */
final class ProgressReporter implements Runnable {
    private static final long TICK_NANOS = 20_000_000;
    private static final int TICKS_BETWEEN_REPORTS = 4;
    private static final int MOST_TICKS_TO_UNWIND = 50;
    private static final int MOST_FRAMES = 200;

    private enum State { WORKING, WAITING_FOR_TIME, STILL }

    private final Wire wire;
    private final Program program;
    private final ProgramThreads threads;
    private State reported;
    private int step;
    private int ticksInStep;
    private int ticksUnwinding;
    private long heapBytes = Runtime.getRuntime().totalMemory();

    ProgressReporter(Wire wire, Program program, ProgramThreads threads) {
        this.wire = wire;
        this.program = program;
        this.threads = threads;
    }

    @Override
    public void run() {
        while (true) {
            LockSupport.parkNanos(TICK_NANOS);
            try {
                if (Run.current != null && !wire.isListening()) {
                    inspect(Run.current);
                }
            } catch (OutOfMemoryError | LinkageError leftToTheRun) {
                // A class of the JDK's that could not be set up for want of memory stays unusable.
            }
            wire.flush();
        }
    }

    private void inspect(Run run) {
        boolean sameStep = step == wire.received();
        step = wire.received();
        ticksInStep = sameStep ? ticksInStep + 1 : 1;
        ticksUnwinding = sameStep && run.isUnwinding() ? ticksUnwinding + 1 : 0;
        if (ticksUnwinding > MOST_TICKS_TO_UNWIND) {
            throw Wire.quit();
        }
        run.clock.skipAhead(null); // Nobody else notices that a thread has ended.
        if ((heapGrew() || ticksInStep % TICKS_BETWEEN_REPORTS == 0) && !run.isUnwinding()) {
            report(run);
        }
    }

    /** Whether the heap has grown. It can fill before a report is due, and the error may then have no stack. */
    private boolean heapGrew() {
        long before = heapBytes;
        heapBytes = Runtime.getRuntime().totalMemory();
        return heapBytes > before;
    }

    /** Says where the program is. One at rest is reported once, since reporting would make it look busy. */
    private void report(Run run) {
        Thread working = threads.other(Thread.State.RUNNABLE);
        boolean waitsForTime = threads.other(Thread.State.TIMED_WAITING) != null;
        State state = working != null ? State.WORKING : waitsForTime ? State.WAITING_FOR_TIME : State.STILL;
        if (state == State.WORKING || state != reported || ticksInStep == TICKS_BETWEEN_REPORTS) {
            wire.send("at", currentFrames(run, working), waitsForTime);
        }
        reported = state;
    }

    /** Returns the frames of a thread that is at work, or else of one that waits in the student's code. */
    private List<Object> currentFrames(Run run, Thread working) {
        List<Object> frames = working == null ? List.of() : run.ownFrames(stackOf(working));
        for (Thread thread : threads.all()) {
            frames = frames.isEmpty() ? run.ownFrames(stackOf(thread)) : frames;
        }
        return frames;
    }

    /**
     * Returns the top of a thread's stack. On JDK 17, getStackTrace copies all of it at 5 KB a frame, which takes a
     * deep recursion past its limits. The bean copies only the top, but is too slow to set up for every program.
     */
    private StackTraceElement[] stackOf(Thread thread) {
        if (!program.has(ProgramFeature.RECURSION)) {
            return thread.getStackTrace();
        }
        long id = thread.getId(); // A subclass may number itself.
        ThreadInfo info = id > 0 ? ManagementFactory.getThreadMXBean().getThreadInfo(id, MOST_FRAMES) : null;
        return info == null ? new StackTraceElement[0] : info.getStackTrace();
    }
}
