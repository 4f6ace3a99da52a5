package gradewright;

import gradewright.ClassFile.Call;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** A thing that a program may do. It is read from the classes, so that the same work is always treated alike. */
enum ProgramFeature {
    /** It starts threads. */
    THREADS,
    /** It leaves something in the JVM that cannot be put back. */
    LASTING_STATE,
    /** It may change the properties, the locale or the time zone, which can be put back. */
    SETTINGS,
    FILES,
    /** Its stack may grow very deep. */
    RECURSION,
    READS_CLOCK,
    /** It waits in a way that only real time ends. */
    REAL_PACE,
    /** It meets a date that the host cannot shift, such as that of a file. */
    REAL_DATE;

    static Set<ProgramFeature> of(Collection<ClassFile> files, Map<String, ClassFile> family) {
        Set<ProgramFeature> features = EnumSet.noneOf(ProgramFeature.class);
        for (ClassFile file : files) {
            for (Call written : file.calls()) {
                Call call = Redirects.declared(written, family);
                if (!family.containsKey(call.owner())) {
                    addFeaturesOf(call, features);
                }
            }
            for (ClassFile.Constant handle : file.pool) {
                Call call = handle.tag == ClassFile.METHOD_HANDLE ? file.call(handle.second) : null;
                if (call != null && (Redirects.callsNow(call) || Redirects.makesDateOfNow(call))) {
                    features.add(REAL_DATE);
                }
            }
        }
        if (RecursionSearch.isIn(family)) {
            features.add(RECURSION);
        }
        // One thread's readings would move a virtual clock on while another is still at work.
        if (features.contains(THREADS) && features.contains(READS_CLOCK)) {
            features.add(REAL_PACE);
        }
        return features;
    }

    private static void addFeaturesOf(Call call, Set<ProgramFeature> features) {
        for (ProgramFeature feature : values()) {
            if (feature.isShownBy(call, call.owner(), call.name())) {
                features.add(feature);
            }
        }
    }

    private boolean isShownBy(Call call, String owner, String name) {
        String parameters = call.parameters();
        return switch (this) {
            case THREADS -> owner.equals("java/lang/Thread") && startsWithAny(name, "<init>", "of", "start")
                    || usesPool(owner, name);
            case LASTING_STATE -> usesPool(owner, name) || owner.equals("java/lang/ThreadGroup")
                    || owner.equals("java/lang/Thread") && !name.equals("setDaemon")
                            && startsWithAny(name, "set", "of", "startVirtual")
                    || holdsAny(owner, "java/util/logging/FileHandler", "java/util/logging/LogManager",
                            "java/util/prefs/", "java/security/Security", "java/sql/DriverManager")
                    || owner.equals("java/nio/channels/FileChannel") && holdsAny(name, "lock", "Lock");
            case SETTINGS ->
                    owner.equals("java/lang/System") && startsWithAny(name, "setProp", "clearProp", "getProperties")
                    || name.equals("setDefault") || owner.startsWith("java/lang/reflect/") || name.equals("findStatic");
            case FILES ->
                    startsWithAny(owner, "java/io/File", "java/io/RandomAccessFile", "java/nio/file/", "java/net/UR",
                            "java/util/zip/", "java/util/jar/", "java/util/ResourceBundle",
                            "java/util/logging/FileHandler", "javax/xml/", "javax/swing/ImageIcon")
                    || startsWithAny(name, "getResource", "getSystemResource", "getProtectionDomain")
                    || name.equals("<init>") && parameters.startsWith("Ljava/lang/String;")
                            && holdsAny(owner, "java/io/Print", "java/util/Formatter");
            case RECURSION -> false;
            case READS_CLOCK -> Redirects.callsNow(call) || Redirects.makesDateOfNow(call)
                    || holdsAny(owner, "java/time/Clock", "java/time/InstantSource")
                    || owner.equals("java/lang/System") && holdsAny(name, "nanoTime", "currentTimeMillis");
            case REAL_PACE -> owner.endsWith("/Timer") || holdsAny(owner, "/LockSupport", "/DelayQueue", "TaskScope")
                    || name.contains("Virtual") || startsWithAny(name, "timedWait", "timedJoin", "awaitNanos")
                    || parameters.contains("/TimeUnit;") && !owner.endsWith("/TimeUnit")
                    || (name.equals("wait") || call.fullName().equals("java/lang/Thread.join"))
                            && !parameters.isEmpty();
            case REAL_DATE -> owner.equals("java/util/Timer") && parameters.contains("/Date;")
                    || startsWithAny(name, "awaitUntil", "parkUntil", "scheduledExecutionTime", "lastModified",
                            "dateNow")
                    || call.descriptor().contains("/FileTime;") || owner.startsWith("java/lang/management/");
        };
    }

    /** Whether the JDK makes the threads. Their names count on for as long as the JVM lives. */
    private static boolean usesPool(String owner, String name) {
        return owner.startsWith("java/util/concurrent/")
                        && holdsAny(owner, "Executor", "Future", "ForkJoin", "Recursive", "TaskScope", "Publisher")
                || owner.endsWith("/Timer") || name.startsWith("parallel");
    }

    private static boolean startsWithAny(String text, String... starts) {
        for (String start : starts) {
            if (text.startsWith(start)) {
                return true;
            }
        }
        return false;
    }

    private static boolean holdsAny(String text, String... parts) {
        for (String part : parts) {
            if (text.contains(part)) {
                return true;
            }
        }
        return false;
    }
}
