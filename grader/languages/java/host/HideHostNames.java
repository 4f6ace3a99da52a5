package gradewright;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Filters that keep the host's classes out of the messages, stack traces and class names that a program sees. */
public final class HideHostNames implements Thread.UncaughtExceptionHandler {
    private static final String OURS = "gradewright.";

    /** Reports the end of a thread as the JVM does. */
    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        if (thrown.getClass().getName().equals("java.awt.HeadlessException")) {
            Run.current.crash(thrown); // Swing opens its windows on a thread of its own, whose end nobody would notice.
        } else if (!(thrown instanceof Run.Unwind)) {
            cleanStackTrace(thrown);
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            thrown.printStackTrace();
        }
    }

    public static Class<?> type(Class<?> type) {
        if (type == null || type.getClassLoader() != HideHostNames.class.getClassLoader()
                || !type.getName().startsWith(OURS)) {
            return type;
        }
        try {
            return Class.forName(text(type.getName()));
        } catch (ClassNotFoundException notInThisJdk) {
            return type;
        }
    }

    static String text(String text) {
        if (!text.contains(OURS)) {
            return text;
        }
        for (String name : JdkReplacements.all()) {
            text = text.replace(OURS + "JdkReplacements$" + name.substring(name.lastIndexOf('.') + 1), name);
        }
        return text.replace(OURS + "Scanner", "java.util.Scanner")
                .replace(OURS + "DescriptorStreams$", "java.io.")
                .replace(OURS + "SteeredRandom", "java.util.Random")
                .replace(OURS + "CapturedLogger", "java.util.logging.Logger")
                .replace(OURS + "Streams$Input", "java.io.BufferedInputStream")
                .replaceAll("gradewright\\.StudentLoader @\\w+", "'app'");
    }

    public static void caught(Object thrown) {
        Class<?> type = thrown.getClass();
        if (type == NullPointerException.class || type == ClassCastException.class
                || type == java.io.NotSerializableException.class) {
            String message = ((Throwable) thrown).getMessage();
            if (message != null && message.contains(OURS)) {
                JvmInternals.setMessage((Throwable) thrown, text(message));
            }
        }
    }

    public static void cleanStackTrace(Object receiver, Object argument) {
        cleanStackTrace(receiver);
    }

    public static void cleanStackTrace(Object receiver) {
        if (receiver instanceof Throwable thrown) {
            cleanWithCauses(thrown, Collections.newSetFromMap(new IdentityHashMap<>()));
        }
    }

    private static void cleanWithCauses(Throwable thrown, Set<Throwable> seen) {
        for (; thrown != null && seen.add(thrown); thrown = thrown.getCause()) {
            caught(thrown);
            thrown.setStackTrace(trace(thrown.getStackTrace()));
            for (Throwable suppressed : thrown.getSuppressed()) {
                cleanWithCauses(suppressed, seen);
            }
        }
    }

    /** Returns a stack without our frames, and without those of the reflection by which we called the program. */
    public static StackTraceElement[] trace(StackTraceElement[] frames) {
        if (frames == null) {
            return null;
        }
        List<StackTraceElement> kept = new ArrayList<>();
        boolean calledByUs = false;
        for (int at = frames.length - 1; at >= 0; at--) {
            String name = frames[at].getClassName();
            boolean reflects = name.startsWith("jdk.internal.reflect.") || name.startsWith("java.lang.reflect.");
            calledByUs = name.startsWith(OURS) || calledByUs && reflects;
            if (!calledByUs) {
                kept.add(frames[at]);
            }
        }
        Collections.reverse(kept);
        return kept.toArray(new StackTraceElement[0]);
    }
}
