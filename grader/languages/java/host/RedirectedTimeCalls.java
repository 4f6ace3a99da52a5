package gradewright;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Date;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Replacements for the JDK's methods that wait or tell the time. */
public final class RedirectedTimeCalls {
    private RedirectedTimeCalls() {}

    public static long nanoTime() { return Run.current.clock.read(); }
    public static long currentTimeMillis() { return nanoTime() / 1_000_000; }
    public static Clock system(ZoneId zone) { return new ZonedClock(Objects.requireNonNull(zone, "zone")); }
    public static InstantSource system() { return systemUTC(); }
    public static Clock systemUTC() { return system(ZoneOffset.UTC); }
    public static Clock systemDefaultZone() { return new ZonedClock(null); }
    public static Clock tickMillis(ZoneId zone) { return Clock.tick(system(zone), Duration.ofMillis(1)); }
    public static Clock tickSeconds(ZoneId zone) { return Clock.tick(system(zone), Duration.ofSeconds(1)); }
    public static Clock tickMinutes(ZoneId zone) { return Clock.tick(system(zone), Duration.ofMinutes(1)); }

    public static void setToNow(Object made) {
        if (made instanceof Calendar calendar) {
            calendar.setTimeInMillis(currentTimeMillis());
        } else {
            ((Date) made).setTime(currentTimeMillis());
        }
    }

    public static void sleep(long millis) throws InterruptedException { sleep(millis, 0); }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        if (millis < 0 || nanos < 0 || nanos > 999_999) {
            Thread.sleep(millis, nanos); // It refuses, in its own words.
        }
        Run.current.clock.sleep(Math.min(TimeUnit.MILLISECONDS.toNanos(millis), Long.MAX_VALUE >> 4) + nanos);
    }

    public static void sleep(Duration time) throws InterruptedException {
        if (!time.isNegative()) {
            sleep(TimeUnit.MILLISECONDS.convert(time), time.toNanosPart() % 1_000_000);
        }
    }

    public static void sleep(TimeUnit unit, long amount) throws InterruptedException {
        if (amount > 0) {
            sleep(unit.toMillis(amount), (int) (unit.toNanos(amount) % 1_000_000));
        }
    }

    public static void join(Thread thread) throws InterruptedException { Run.current.shutdown.join(thread); }

    private static final class ZonedClock extends Clock {
        /** The zone, or null for the default, which takes long to look up and is often not needed. */
        private final ZoneId zone;

        ZonedClock(ZoneId zone) { this.zone = zone; }

        @Override public ZoneId getZone() { return zone == null ? ZoneId.systemDefault() : zone; }
        @Override public Clock withZone(ZoneId other) { return system(other); }
        @Override public Instant instant() { return Instant.ofEpochSecond(0, nanoTime()); }
        @Override
        public boolean equals(Object other) {
            return other instanceof ZonedClock clock && clock.getZone().equals(getZone());
        }
        @Override public int hashCode() { return getZone().hashCode() + 1; }
        @Override public String toString() { return "SystemClock[" + getZone() + "]"; }
    }
}
