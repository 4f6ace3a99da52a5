package gradewright;

import java.lang.reflect.Field;
import java.util.Locale;
import java.util.Scanner;
import sun.misc.Unsafe;

/** The two places where the host reaches into the JDK. On a JVM that differs, both do nothing. */
public final class Internals {
    private static Unsafe unsafe;
    private static long patternOffset = -1;
    private static volatile Object integerPattern;

    private Internals() {}

    static void prepare() {
        try {
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            unsafe = (Unsafe) instance.get(null);
            fixIterationOrder();
            patternOffset = unsafe.objectFieldOffset(Scanner.class.getDeclaredField("integerPattern"));
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherJvm) {
            patternOffset = -1;
        }
    }

    /** Set.of and Map.of iterate in an order that the JVM draws from the real clock as it starts. */
    private static void fixIterationOrder() throws ReflectiveOperationException {
        Class<?> owner = Class.forName("java.util.ImmutableCollections");
        Field salt = owner.getDeclaredField("SALT32L");
        Field reverse = owner.getDeclaredField("REVERSE");
        unsafe.putLong(unsafe.staticFieldBase(salt), unsafe.staticFieldOffset(salt), 0x243F6A88L);
        unsafe.putBoolean(unsafe.staticFieldBase(reverse), unsafe.staticFieldOffset(reverse), false);
    }

    /** Each Scanner compiles the same long, immutable pattern, which costs more than the rest of a game. */
    public static int nextInt(Scanner scanner) {
        boolean ordinary = patternOffset >= 0 && scanner.radix() == 10 && scanner.locale() == Locale.US;
        if (ordinary && unsafe.getObject(scanner, patternOffset) == null) {
            unsafe.putObject(scanner, patternOffset, integerPattern);
        }
        int number = scanner.nextInt();
        if (ordinary && integerPattern == null) {
            integerPattern = unsafe.getObject(scanner, patternOffset);
        }
        return number;
    }
}
