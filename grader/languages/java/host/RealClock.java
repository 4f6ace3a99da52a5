package gradewright;

import java.util.concurrent.atomic.AtomicLong;

/** The clock of a program with timers or timed waits. Its time passes as the machine's does. */
final class RealClock implements Clock {
    private final Run run;
    private final long start;
    private final long seeded;
    private final long origin = System.nanoTime();
    private final AtomicLong skipped = new AtomicLong();
    private final AtomicLong generators = new AtomicLong();
    private final boolean hasRealDate;
    private volatile long lastReading = Long.MIN_VALUE;

    RealClock(Run run, long seeded, boolean hasRealDate) {
        this.run = run;
        this.seeded = seeded;
        this.hasRealDate = hasRealDate;
        start = hasRealDate ? realDate() : seeded;
    }

    private static long realDate() {
        java.time.Instant now = java.time.Instant.now();
        return now.getEpochSecond() * 1_000_000_000 + now.getNano();
    }

    private long elapsed() {
        return System.nanoTime() - origin + skipped.get();
    }

    @Override
    public long read() {
        return lastReading = start + elapsed();
    }

    @Override
    public long elapsedMillis() {
        return elapsed() / 1_000_000;
    }

    /** Sleeps. With no other thread nothing can happen meanwhile, so the time is skipped. */
    @Override
    public void sleep(long nanos) throws InterruptedException {
        run.ensureLive();
        if (hasRealDate || !run.threads.isAlone()) {
            Thread.sleep(nanos / 1_000_000, (int) (nanos % 1_000_000));
        } else if (Thread.interrupted()) {
            throw new InterruptedException("sleep interrupted");
        } else {
            skipped.set(Math.min(skipped.get() + nanos, Long.MAX_VALUE >> 1));
        }
    }

    /** Replaces a seed that was read from the clock, so that every run with the same chance draws alike. */
    @Override
    public long repeatable(long seed) {
        boolean isTime = seed == lastReading || seed == lastReading / 1_000_000;
        return isTime ? seeded + generators.incrementAndGet() : seed;
    }
}
