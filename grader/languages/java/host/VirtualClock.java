package gradewright;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * For a program that only sleeps and joins. Time jumps to the earliest alarm when every thread is known to be in one
 * of those two waits. While a thread does anything else, a sleep takes as long as it says.
 */
final class VirtualClock implements Clock {
    /** Each reading moves the clock on, so that a loop that watches it ends. */
    private static final long TICK = 1_000_003;
    private static final long LAST_MOMENT = Long.MAX_VALUE >> 1;

    private final Run run;
    private final long start;
    private final Map<Thread, Long> alarms = new LinkedHashMap<>();
    private final Map<Thread, Thread> joins = new HashMap<>();
    private long elapsed;

    VirtualClock(Run run, long start) {
        this.run = run;
        this.start = start;
    }

    @Override
    public synchronized long read() {
        elapsed += TICK;
        return start + elapsed;
    }

    @Override
    public synchronized long elapsedMillis() {
        return elapsed / 1_000_000;
    }

    @Override
    public void sleep(long nanos) throws InterruptedException {
        Thread self = Thread.currentThread();
        long due = System.nanoTime() + nanos;
        synchronized (this) {
            alarms.put(self, Math.min(elapsed + nanos, LAST_MOMENT));
        }
        try {
            while (!wakes(self, System.nanoTime() >= due)) {
                LockSupport.parkNanos(Math.max(due - System.nanoTime(), GLANCE));
            }
        } finally {
            synchronized (this) {
                alarms.remove(self);
            }
        }
    }

    /** A thread stops counting as asleep in the same step in which it finds its reason to wake. */
    private synchronized boolean wakes(Thread self, boolean isDue) throws InterruptedException {
        run.ensureLive();
        if (Thread.interrupted()) {
            alarms.remove(self);
            throw new InterruptedException("sleep interrupted");
        }
        skipAhead(null);
        if (next() != self || !isDue && elapsed < alarms.get(self)) {
            return false;
        }
        elapsed = Math.max(elapsed, alarms.remove(self));
        return true;
    }

    @Override
    public void join(Thread thread) throws InterruptedException {
        synchronized (this) {
            joins.put(Thread.currentThread(), thread);
            skipAhead(null);
        }
        try {
            thread.join();
        } finally {
            synchronized (this) {
                joins.remove(Thread.currentThread());
            }
        }
    }

    @Override
    public synchronized boolean skipAhead(Thread idle) {
        Thread next = next();
        if (next == null) {
            return false;
        }
        for (Thread thread : run.threads.all()) {
            if (thread != idle && !isWaiting(thread)) {
                return false;
            }
        }
        boolean moves = alarms.get(next) > elapsed;
        elapsed = Math.max(elapsed, alarms.get(next));
        if (next != Thread.currentThread()) {
            LockSupport.unpark(next);
        }
        return moves;
    }

    private boolean isWaiting(Thread thread) {
        Thread awaited = joins.get(thread);
        return !thread.isInterrupted() && (alarms.containsKey(thread) || awaited != null && awaited.isAlive()
                && (thread == Thread.currentThread() || thread.getState() == Thread.State.WAITING));
    }

    private Thread next() {
        Thread next = null;
        for (Map.Entry<Thread, Long> alarm : alarms.entrySet()) {
            if (next == null || alarm.getValue() < alarms.get(next)) {
                next = alarm.getKey();
            }
        }
        return next;
    }
}
