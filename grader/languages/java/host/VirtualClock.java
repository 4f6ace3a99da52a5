package gradewright;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;

/**
 * The clock of a program that only sleeps and joins. Time jumps to the earliest alarm when every thread is known to be
 * in one of those two waits. While a thread does anything else, a sleep takes as long as it says.
 */
final class VirtualClock implements Clock {
    /** How far each reading moves the clock on, so that a loop that watches it ends. */
    private static final long TICK = 1_000_003;
    private static final long LAST_MOMENT = Long.MAX_VALUE >> 1;
    /** How long an overdue sleeper waits to be woken in its turn. Many that kept looking would spend the CPU time. */
    private static final long WAIT_FOR_TURN = 1_000_000_000;

    /** The end of one sleep: `moment` on this clock, and `due` on the real one. In a tie, the first set rings. */
    private record Alarm(long moment, long due, long number, Thread sleeper) implements Comparable<Alarm> {
        long left() {
            return due - System.nanoTime();
        }

        @Override
        public int compareTo(Alarm other) {
            return moment != other.moment ? Long.compare(moment, other.moment) : Long.compare(number, other.number);
        }
    }

    private final Run run;
    private final long start;
    private final Set<Thread> sleepers = new HashSet<>();
    private final TreeSet<Alarm> alarms = new TreeSet<>();
    private final Map<Thread, Thread> joins = new HashMap<>();
    private long alarmsSet;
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
        Alarm alarm = set(nanos);
        try {
            for (long wait; (wait = timeToWait(alarm)) > 0; ) {
                LockSupport.parkNanos(wait);
            }
        } finally {
            clear(alarm);
        }
    }

    private synchronized Alarm set(long nanos) {
        long moment = Math.min(elapsed + nanos, LAST_MOMENT);
        Alarm alarm = new Alarm(moment, System.nanoTime() + nanos, alarmsSet++, Thread.currentThread());
        sleepers.add(alarm.sleeper);
        alarms.add(alarm);
        return alarm;
    }

    /** Removes an alarm. The next sleeper is woken only if overdue, so that turns have the same order in every run. */
    private synchronized void clear(Alarm alarm) {
        sleepers.remove(alarm.sleeper);
        if (alarms.remove(alarm) && !alarms.isEmpty() && alarms.first().left() <= 0) {
            LockSupport.unpark(alarms.first().sleeper);
        }
    }

    /** Returns how long to go on waiting. At 0 the thread stops counting as asleep, in the same step. */
    private synchronized long timeToWait(Alarm alarm) throws InterruptedException {
        run.ensureLive();
        if (Thread.interrupted()) {
            clear(alarm);
            throw new InterruptedException("sleep interrupted");
        }
        skipAhead(null);
        long left = alarm.left();
        if (alarms.first() != alarm) {
            return left > 0 ? left : WAIT_FOR_TURN;
        }
        if (left > 0 && elapsed < alarm.moment) {
            return left;
        }
        elapsed = Math.max(elapsed, alarm.moment);
        clear(alarm);
        return 0;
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
        if (alarms.isEmpty()) {
            return false;
        }
        for (Thread thread : run.threads.all()) {
            if (thread != idle && !isWaiting(thread)) {
                return false;
            }
        }
        Alarm next = alarms.first();
        boolean moves = next.moment > elapsed;
        elapsed = Math.max(elapsed, next.moment);
        if (next.sleeper != Thread.currentThread()) {
            LockSupport.unpark(next.sleeper);
        }
        return moves;
    }

    private boolean isWaiting(Thread thread) {
        Thread awaited = joins.get(thread);
        return !thread.isInterrupted() && (sleepers.contains(thread) || awaited != null && awaited.isAlive()
                && (thread == Thread.currentThread() || thread.getState() == Thread.State.WAITING));
    }
}
