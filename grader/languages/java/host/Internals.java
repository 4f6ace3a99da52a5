package gradewright;

import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** The one place where the host reaches into the JDK. On a JVM that differs, it does nothing. */
final class Internals {
    private Internals() {}

    /** Set.of and Map.of iterate in an order that the JVM draws from the real clock as it starts. */
    static void fixIterationOrder() {
        try {
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            Unsafe unsafe = (Unsafe) instance.get(null);
            Class<?> owner = Class.forName("java.util.ImmutableCollections");
            Field salt = owner.getDeclaredField("SALT32L");
            Field reverse = owner.getDeclaredField("REVERSE");
            unsafe.putLong(unsafe.staticFieldBase(salt), unsafe.staticFieldOffset(salt), 0x243F6A88L);
            unsafe.putBoolean(unsafe.staticFieldBase(reverse), unsafe.staticFieldOffset(reverse), false);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherJvm) {
            return;
        }
    }
}
