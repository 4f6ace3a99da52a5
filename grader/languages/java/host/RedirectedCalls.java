package gradewright;

import java.io.File;
import java.io.InputStream;
import java.net.URL;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;

/** Replacements for the JDK's methods that draw at random, exit, or look on the class path. */
public final class RedirectedCalls {
    private RedirectedCalls() {}

    public static double random() { return Run.current.chance.fraction(); }
    public static void shuffle(List<?> list) { Collections.shuffle(list, new SteeredRandom()); }
    public static RandomGenerator getDefault() { return new SteeredRandom(); }
    public static RandomGenerator of(String algorithm) { return new SteeredRandom(); }
    public static RandomGenerator create(RandomGeneratorFactory<?> factory) { return new SteeredRandom(); }
    public static SecureRandom getInstanceStrong() { return new JdkReplacements.SecureRandom(); }
    public static SecureRandom getInstance(String algorithm) { return getInstanceStrong(); }

    public static UUID randomUUID() {
        Chance chance = Run.current.chance;
        return new UUID(chance.anyLong() & ~0xF000L | 0x4000L, chance.anyLong() >>> 2 | Long.MIN_VALUE);
    }

    public static void exit(int status) { throw Run.current.shutdown.exit(status); }
    public static void exit(Runtime runtime, int status) { exit(status); }
    public static void halt(Runtime runtime, int status) { throw Run.current.halt(status); }
    public static void addShutdownHook(Runtime runtime, Thread hook) { Run.current.shutdown.addHook(hook); }
    public static boolean removeShutdownHook(Runtime runtime, Thread hook) {
        return Run.current.shutdown.removeHook(hook);
    }
    public static void deleteOnExit(File file) { Run.current.shutdown.deleteOnExit(file); }
    public static JdkReplacements.Console console() { return Run.current.streams.console(); }

    public static ClassLoader getSystemClassLoader() { return Run.current.loader; }
    public static URL getSystemResource(String name) { return Run.current.loader.getResource(name); }
    public static InputStream getSystemResourceAsStream(String name) {
        return Run.current.loader.getResourceAsStream(name);
    }

    /** Registers a new object. The student's constructors call this as soon as the JDK's constructor has returned. */
    public static void afterConstruction(Object instance) {
        Run run = Run.current;
        run.identities.giveTo(instance);
        if (run.loader.watches(instance)) {
            run.instances.add(instance);
        }
    }
}
