package gradewright;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/** What student code calls in place of the JDK's methods that draw, wait, read the time or exit. */
public final class Hooks {
    private Hooks() {}

    public static double random() { return Run.current.chance.fraction(); }
    public static void shuffle(List<?> list) { Collections.shuffle(list, new SteeredRandom()); }
    public static RandomGenerator anyGenerator() { return new SteeredRandom(); }
    public static RandomGenerator anyGenerator(String algorithm) { return new SteeredRandom(); }
    public static java.security.SecureRandom secureRandom() { return new StandIns.SecureRandom(); }
    public static java.security.SecureRandom secureRandom(String algorithm) { return secureRandom(); }
    private static long seed() { return Run.current.chance.anyLong(); }

    public static RandomGenerator create(java.util.random.RandomGeneratorFactory<?> factory) {
        return new SteeredRandom();
    }

    public static UUID randomUUID() {
        return new UUID(seed() & ~0xF000L | 0x4000L, seed() >>> 2 | Long.MIN_VALUE);
    }

    public static long nanoTime() { return Run.current.clock.read(); }
    public static long currentTimeMillis() { return nanoTime() / 1_000_000; }
    public static Instant instant() { return Instant.ofEpochSecond(0, nanoTime()); }
    public static ZonedDateTime zonedDateTime() { return instant().atZone(ZoneOffset.UTC); }
    public static LocalDateTime localDateTime() { return zonedDateTime().toLocalDateTime(); }
    public static LocalDate localDate() { return zonedDateTime().toLocalDate(); }
    public static LocalTime localTime() { return zonedDateTime().toLocalTime(); }
    public static java.time.Year year() { return java.time.Year.from(localDate()); }

    public static Calendar calendar() {
        Calendar calendar = Calendar.getInstance();
        calendar.setTimeInMillis(currentTimeMillis());
        return calendar;
    }

    public static void sleep(long millis) throws InterruptedException { sleep(millis, 0); }
    public static void sleep(Duration time) throws InterruptedException { sleep(TimeUnit.NANOSECONDS, time.toNanos()); }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        if (millis < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        Run.current.clock.sleep(Math.max(TimeUnit.MILLISECONDS.toNanos(millis), nanos));
    }

    public static void sleep(TimeUnit unit, long amount) throws InterruptedException {
        if (amount > 0) {
            Run.current.clock.sleep(unit.toNanos(amount));
        }
    }

    public static void exit(int status) { throw Run.current.exit(status); }
    public static void exit(Runtime runtime, int status) { exit(status); }
    public static StandIns.Console console() { return Run.current.streams.console(); }
}
