package gradewright;

import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** The one place where the host reaches into the JDK. On a JVM that differs, it does nothing. */
final class JvmInternals {
    private static final long HASH_MASK = 0x7FFF_FFFF;
    private static final long LOCK_MASK = 3;
    private static final long UNLOCKED = 1;

    private static final Unsafe UNSAFE = unsafe();
    /** Where an object's header holds its identity hash, or 0 if that is not known. */
    private static final int HASH_SHIFT = hashShift();

    private JvmInternals() {}

    private static Unsafe unsafe() {
        try {
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return (Unsafe) instance.get(null);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherJvm) {
            return null;
        }
    }

    private static int hashShift() {
        try {
            Object probe = new Object();
            long hash = System.identityHashCode(probe);
            long header = UNSAFE.getLong(probe, 0L);
            int shift = Long.numberOfTrailingZeros(header & ~0xFFL) - Long.numberOfTrailingZeros(hash);
            return shift >= 8 && (header & LOCK_MASK) == UNLOCKED && (header >>> shift & HASH_MASK) == hash ? shift : 0;
        } catch (RuntimeException | LinkageError otherJvm) {
            return 0;
        }
    }

    /** Sets an object's identity hash, unless it has one already. */
    static void setIdentityHash(Object instance, int hash) {
        if (HASH_SHIFT > 0) {
            long header = UNSAFE.getLong(instance, 0L);
            if ((header & (LOCK_MASK | HASH_MASK << HASH_SHIFT)) == UNLOCKED) {
                UNSAFE.compareAndSwapLong(instance, 0L, header, header | (hash & HASH_MASK) << HASH_SHIFT);
            }
        }
    }

    static void setMessage(Throwable thrown, String message) {
        try {
            UNSAFE.putObject(thrown, UNSAFE.objectFieldOffset(Throwable.class.getDeclaredField("detailMessage")),
                    message);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherJvm) {
            return;
        }
    }

    /** Makes "Thread-0" the name of the next thread again, and says whether it could. */
    static boolean restartThreadNames() {
        try {
            Field next = Runtime.version().feature() < 19 ? Thread.class.getDeclaredField("threadInitNumber")
                    : Class.forName("java.lang.Thread$ThreadNumbering").getDeclaredField("next");
            UNSAFE.putIntVolatile(UNSAFE.staticFieldBase(next), UNSAFE.staticFieldOffset(next), 0);
            return true;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherJvm) {
            return false;
        }
    }

    /** Fixes the order in which Set.of and Map.of iterate. The JVM draws it from the real clock as it starts. */
    static void fixIterationOrder() {
        try {
            Class<?> owner = Class.forName("java.util.ImmutableCollections");
            Field salt = owner.getDeclaredField("SALT32L");
            Field reverse = owner.getDeclaredField("REVERSE");
            UNSAFE.putLong(UNSAFE.staticFieldBase(salt), UNSAFE.staticFieldOffset(salt), 0x243F6A88L);
            UNSAFE.putBoolean(UNSAFE.staticFieldBase(reverse), UNSAFE.staticFieldOffset(reverse), false);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherJvm) {
            return;
        }
    }
}
