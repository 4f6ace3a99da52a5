package gradewright;

import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Looks in on a slow step: it shows what has been printed so far, and tells the grader where the program is. */
final class Supervisor implements Runnable {
    private static final long TICK_NANOS = 20_000_000;
    private static final int TICKS_BETWEEN_REPORTS = 4;
    private static final int MOST_TICKS_TO_UNWIND = 50;
    /** JDK 17 copies the whole of a stack, and the time for that counts as the program's. So a deep one earns a rest. */
    private static final int FRAMES_FOR_A_TICK_OF_REST = 250;

    private enum State { WORKING, WAITING_FOR_TIME, STILL }

    private final Wire wire;
    private final Threads threads;
    private State reported;
    private int step;
    private int ticksInStep;
    private int ticksUnwinding;
    private int ticksOfRest;

    Supervisor(Wire wire, Threads threads) {
        this.wire = wire;
        this.threads = threads;
    }

    @Override
    public void run() {
        while (true) {
            LockSupport.parkNanos(TICK_NANOS);
            try {
                if (Run.current != null && !wire.isListening()) {
                    lookInOn(Run.current);
                }
                wire.flush();
            } catch (OutOfMemoryError leftToTheRun) {
                continue;
            }
        }
    }

    private void lookInOn(Run run) {
        boolean sameStep = step == wire.received();
        step = wire.received();
        ticksInStep = sameStep ? ticksInStep + 1 : 1;
        ticksUnwinding = sameStep && run.isUnwinding() ? ticksUnwinding + 1 : 0;
        ticksOfRest = sameStep ? Math.max(ticksOfRest - 1, 0) : 0;
        if (ticksUnwinding > MOST_TICKS_TO_UNWIND) {
            throw Wire.quit();
        }
        run.clock.skipAhead(null); // Nobody else notices that a thread has ended.
        if (ticksInStep % TICKS_BETWEEN_REPORTS == 0 && ticksOfRest == 0 && !run.isUnwinding()) {
            report(run);
        }
    }

    /** A program at rest is reported once, since the work of reporting would make it look busy. */
    private void report(Run run) {
        Thread working = threads.other(Thread.State.RUNNABLE);
        boolean waitsForTime = threads.other(Thread.State.TIMED_WAITING) != null;
        State state = working != null ? State.WORKING : waitsForTime ? State.WAITING_FOR_TIME : State.STILL;
        if (state == State.WORKING || state != reported || ticksInStep == TICKS_BETWEEN_REPORTS) {
            wire.send("at", whereabouts(run, working), waitsForTime);
        }
        reported = state;
    }

    /** Of a thread that is at work, or else of one that waits in the student's code. */
    private List<Object> whereabouts(Run run, Thread working) {
        List<Object> frames = working == null ? List.of() : framesOf(run, working);
        for (Thread thread : threads.all()) {
            frames = frames.isEmpty() ? framesOf(run, thread) : frames;
        }
        return frames;
    }

    private List<Object> framesOf(Run run, Thread thread) {
        StackTraceElement[] trace = thread.getStackTrace();
        ticksOfRest += trace.length / FRAMES_FOR_A_TICK_OF_REST;
        return run.ownFrames(trace);
    }
}
