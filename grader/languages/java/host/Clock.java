package gradewright;

import java.util.concurrent.locks.LockSupport;

/** The time of one run, as every way of telling it and of sleeping sees it. All amounts are nanoseconds. */
interface Clock {
    long BRIEF_PAUSE = 500_000;

    /** Returns the time since 1970. */
    long read();

    long elapsedMillis();

    void sleep(long nanos) throws InterruptedException;

    default void join(Thread thread) throws InterruptedException {
        thread.join();
    }

    /** Jumps to the next alarm if no thread has anything else to do, `idle` aside. Says whether it did. */
    default boolean skipAhead(Thread idle) {
        return false;
    }

    /** Returns the seed to use where a generator is given this one. */
    default long repeatable(long seed) {
        return seed;
    }

    /** Waits for a moment of real time. */
    static void pauseBriefly() {
        LockSupport.parkNanos(BRIEF_PAUSE);
    }
}
