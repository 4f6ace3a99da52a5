package gradewright;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Virtual time. It jumps to the earliest sleeper's alarm once no thread has anything else to do. */
final class Clock {
    /** Each reading moves the clock on, so that a loop that watches it ends. */
    private static final long TICK_NANOS = 1_000_003;
    private static final long GLANCE_NANOS = 100_000;
    private static final int QUIET_GLANCES = 3;
    private static final int MOST_SLEEPS_TO_SETTLE = 200;
    private static final long LONGEST_SLEEP = Long.MAX_VALUE >> 10;

    private final Run run;
    private final long startNanos;
    private final Map<Thread, Long> alarms = new LinkedHashMap<>();
    private long elapsed;
    private volatile int sleeps;

    Clock(Run run, long startNanos) {
        this.run = run;
        this.startNanos = startNanos;
    }

    synchronized long read() {
        elapsed += TICK_NANOS;
        return startNanos + elapsed;
    }

    synchronized long elapsedMillis() {
        return elapsed / 1_000_000;
    }

    void sleep(long nanos) throws InterruptedException {
        Thread self = Thread.currentThread();
        synchronized (this) {
            alarms.put(self, elapsed + Math.min(nanos, LONGEST_SLEEP));
        }
        try {
            int quiet = 0;
            while (true) {
                run.ensureLive();
                if (Thread.interrupted()) {
                    throw new InterruptedException("sleep interrupted");
                }
                List<Thread> others = run.threads.others();
                quiet = isNext(self) && !anyBusy(others) ? quiet + 1 : 0;
                if (others.isEmpty() || quiet >= QUIET_GLANCES) {
                    break;
                }
                LockSupport.parkNanos(GLANCE_NANOS);
            }
            synchronized (this) {
                elapsed = Math.max(elapsed, alarms.get(self));
                sleeps++;
            }
        } finally {
            synchronized (this) {
                alarms.remove(self);
            }
        }
    }

    /** Lets other threads finish what a call began. One that ticks for ever is left ticking. */
    void settle() {
        int enough = sleeps + MOST_SLEEPS_TO_SETTLE;
        int quiet = 0;
        for (List<Thread> others = run.threads.others(); !others.isEmpty(); others = run.threads.others()) {
            run.ensureLive();
            quiet = anyBusy(others) || anyAsleep() ? 0 : quiet + 1;
            if (quiet > QUIET_GLANCES || sleeps > enough) {
                return;
            }
            glance();
        }
    }

    /** Waits for a moment of real time, without counting as a thread that has work to do. */
    static void glance() {
        Thread.interrupted();
        LockSupport.parkNanos(5 * GLANCE_NANOS);
    }

    private synchronized boolean isNext(Thread self) {
        Thread next = null;
        for (Map.Entry<Thread, Long> alarm : alarms.entrySet()) {
            if (next == null || alarm.getValue() < alarms.get(next)) {
                next = alarm.getKey();
            }
        }
        return next == self;
    }

    private synchronized boolean anyAsleep() {
        return !alarms.isEmpty();
    }

    private boolean anyBusy(List<Thread> threads) {
        for (Thread thread : threads) {
            if (thread.getState() == Thread.State.RUNNABLE && !isAsleep(thread)) {
                return true;
            }
        }
        return false;
    }

    private synchronized boolean isAsleep(Thread thread) {
        return alarms.containsKey(thread);
    }
}
