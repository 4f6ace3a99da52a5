package gradewright;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Points a compiled class's calls that draw, wait, tell the time, log or exit at the host's own. */
final class Redirects {
    private static final int INVOKE_VIRTUAL = 182;
    private static final int INVOKE_SPECIAL = 183;
    private static final int INVOKE_STATIC = 184;
    private static final int NEW = 187;
    private static final int HANDLE_TO_STATIC = 6;
    private static final String STAND_IN = "gradewright/StandIns$";

    private Redirects() {}

    /** Final classes, which no method of the JDK takes: every mention of one is renamed. */
    private static final String[] RENAMED = {
        "java/util/concurrent/ThreadLocalRandom", "java/util/SplittableRandom", "java/io/Console", "java/lang/IO",
    };

    /** The JDK's Scanner is renamed too, in a submission that calls none of its methods but these. */
    private static final String SCANNER = "java/util/Scanner";
    private static final String SCANNER_METHODS = " <init>(Ljava/io/InputStream;) close() hasNext() next()"
            + " hasNextInt() nextInt() hasNextLine() nextLine() hasNextDouble() nextDouble() ";

    /** The subclass whose constructor is called instead, or null. */
    private static String subclass(String owner, String descriptor) {
        boolean onDescriptor = descriptor.equals("(Ljava/io/FileDescriptor;)V");
        return switch (owner) {
            case "java/util/Random" -> "gradewright/SteeredRandom";
            case "java/security/SecureRandom" -> descriptor.contains("Spi") ? null : STAND_IN + "SecureRandom";
            case "java/util/Date" -> descriptor.equals("()V") ? STAND_IN + "Date" : null;
            case "java/io/FileInputStream" -> onDescriptor ? STAND_IN + "FileInputStream" : null;
            case "java/io/FileOutputStream" -> onDescriptor ? STAND_IN + "FileOutputStream" : null;
            default -> null;
        };
    }

    /** The static method that is called instead, or null. One marked `+` takes the receiver first. */
    private static String hook(String method, String descriptor) {
        boolean bare = descriptor.startsWith("()");
        boolean oneArgument = descriptor.indexOf(';') == descriptor.indexOf(')') - 1;
        return switch (method) {
            case "java/lang/Math.random", "java/lang/StrictMath.random" -> "Hooks.random";
            case "java/util/Collections.shuffle" -> oneArgument ? "Hooks.shuffle" : null;
            case "java/util/UUID.randomUUID" -> "Hooks.randomUUID";
            case "java/util/random/RandomGenerator.getDefault", "java/util/random/RandomGenerator.of" ->
                    "Hooks.anyGenerator";
            case "java/util/random/RandomGeneratorFactory.create" -> bare ? "+Hooks.create" : null;
            case "java/security/SecureRandom.getInstanceStrong", "java/security/SecureRandom.getInstance" ->
                    bare || oneArgument ? "Hooks.secureRandom" : null;
            case "java/lang/Thread.sleep" -> "Hooks.sleep";
            case "java/util/concurrent/TimeUnit.sleep" -> "+Hooks.sleep";
            case "java/lang/System.nanoTime" -> "Hooks.nanoTime";
            case "java/lang/System.currentTimeMillis" -> "Hooks.currentTimeMillis";
            case "java/time/Instant.now" -> bare ? "Hooks.instant" : null;
            case "java/time/ZonedDateTime.now" -> bare ? "Hooks.zonedDateTime" : null;
            case "java/time/LocalDateTime.now" -> bare ? "Hooks.localDateTime" : null;
            case "java/time/LocalDate.now" -> bare ? "Hooks.localDate" : null;
            case "java/time/LocalTime.now" -> bare ? "Hooks.localTime" : null;
            case "java/time/Year.now" -> bare ? "Hooks.year" : null;
            case "java/util/Calendar.getInstance" -> bare ? "Hooks.calendar" : null;
            case "java/lang/System.console" -> "Hooks.console";
            case "java/lang/System.exit" -> "Hooks.exit";
            case "java/lang/Runtime.exit", "java/lang/Runtime.halt" -> "+Hooks.exit";
            case "java/util/logging/Logger.getLogger" -> oneArgument ? "CapturedLogger.named" : null;
            case "java/util/logging/Logger.getGlobal", "java/util/logging/Logger.getAnonymousLogger" ->
                    bare ? "CapturedLogger.global" : null;
            default -> null;
        };
    }

    /** Rewrites all the classes of one submission, by their internal names. */
    static void apply(Map<String, ClassFile> classes) {
        boolean scansPlainly = true;
        for (ClassFile file : classes.values()) {
            scansPlainly &= scansPlainly(file);
        }
        for (ClassFile file : classes.values()) {
            for (String name : RENAMED) {
                rename(file, name, STAND_IN + name.substring(name.lastIndexOf('/') + 1));
            }
            if (scansPlainly) {
                rename(file, SCANNER, "gradewright/Scanner");
            }
            Map<Integer, String> constructors = new HashMap<>();
            Set<Integer> nowStatic = new HashSet<>();
            for (int index = 1, count = file.pool.size(); index < count; index++) {
                ClassFile.Constant method = file.pool.get(index);
                if (method.tag != ClassFile.METHOD && method.tag != ClassFile.INTERFACE_METHOD) {
                    continue;
                }
                String name = file.methodName(method);
                String owner = file.className(method.first);
                if (name.equals("<init>")) {
                    constructors.put(index, subclass(owner, file.descriptor(method)));
                } else if (redirect(file, method, declaring(owner, name + file.descriptor(method), classes))) {
                    nowStatic.add(index);
                }
            }
            patch(file, constructors, nowStatic);
        }
    }

    /** Makes a class announce its instances, by giving it a superclass that does. */
    static byte[] watch(byte[] bytes) {
        ClassFile file = new ClassFile(bytes);
        Map<Integer, String> constructors = new HashMap<>();
        for (int index = 1; index < file.pool.size(); index++) {
            ClassFile.Constant method = file.pool.get(index);
            if (method.tag == ClassFile.METHOD && file.methodName(method).equals("<init>")
                    && file.className(method.first).equals("java/lang/Object")) {
                constructors.put(index, STAND_IN + "Watched");
            }
        }
        patch(file, constructors, Set.of());
        return file.toBytes();
    }

    private static boolean scansPlainly(ClassFile file) {
        for (ClassFile.Constant method : file.pool) {
            if (method.tag == ClassFile.METHOD && file.className(method.first).equals(SCANNER)) {
                String descriptor = file.descriptor(method);
                String call = file.methodName(method) + descriptor.substring(0, descriptor.indexOf(')') + 1);
                if (!SCANNER_METHODS.contains(" " + call + " ")) {
                    return false;
                }
            }
        }
        return true;
    }

    private static void rename(ClassFile file, String name, String standIn) {
        for (ClassFile.Constant constant : file.pool) {
            if (constant.tag == ClassFile.UTF8 && constant.text.contains(name)) {
                constant.text = constant.text.equals(name) ? standIn : constant.text.replace(name + ";", standIn + ";");
            }
        }
    }

    /** A bare `sleep(10)` in a subclass of Thread is compiled as a call on the subclass. */
    private static String declaring(String owner, String signature, Map<String, ClassFile> classes) {
        for (; signature.startsWith("sleep(") && classes.containsKey(owner); owner = classes.get(owner).superName()) {
            for (ClassFile.Code method : classes.get(owner).methods()) {
                if (method.signature().equals(signature)) {
                    return owner;
                }
            }
        }
        return owner;
    }

    private static boolean redirect(ClassFile file, ClassFile.Constant method, String owner) {
        String descriptor = file.descriptor(method);
        String hook = hook(owner + "." + file.methodName(method), descriptor);
        if (hook == null) {
            return false;
        }
        boolean takesReceiver = hook.startsWith("+");
        int dot = hook.indexOf('.');
        method.tag = ClassFile.METHOD;
        method.first = file.addClass("gradewright/" + hook.substring(takesReceiver ? 1 : 0, dot));
        method.second = file.addNameAndType(
                hook.substring(dot + 1), takesReceiver ? "(L" + owner + ";" + descriptor.substring(1) : descriptor);
        return true;
    }

    private static void patch(ClassFile file, Map<Integer, String> constructors, Set<Integer> nowStatic) {
        for (Map.Entry<Integer, String> constructor : constructors.entrySet()) {
            if (constructor.getValue() != null) {
                file.pool.get(constructor.getKey()).first = file.addClass(constructor.getValue());
            }
        }
        for (ClassFile.Constant handle : file.pool) {
            if (handle.tag == ClassFile.METHOD_HANDLE && nowStatic.contains(handle.second)) {
                handle.first = HANDLE_TO_STATIC;
            }
        }
        for (ClassFile.Code method : file.methods()) {
            patchInstructions(file, method, constructors, nowStatic);
        }
    }

    /** javac nests each `new` with its constructor call like brackets; a call with no `new` is `super(...)`. */
    private static void patchInstructions(
            ClassFile file, ClassFile.Code method, Map<Integer, String> constructors, Set<Integer> nowStatic) {
        Deque<Integer> unconstructed = new ArrayDeque<>();
        for (int at : method.instructions()) {
            int opcode = file.body.get(at) & 0xFF;
            int operand = opcode >= INVOKE_VIRTUAL && opcode <= NEW ? file.body.getChar(at + 1) : 0;
            if (opcode == NEW) {
                unconstructed.push(at);
            } else if (opcode == INVOKE_VIRTUAL && nowStatic.contains(operand)) {
                file.body.put(at, (byte) INVOKE_STATIC);
            } else if (opcode == INVOKE_SPECIAL && file.methodName(file.pool.get(operand)).equals("<init>")) {
                Integer made = unconstructed.poll();
                if (constructors.get(operand) != null && made != null) {
                    file.body.putChar(made + 1, (char) file.pool.get(operand).first);
                } else if (constructors.get(operand) != null) {
                    file.extend(constructors.get(operand));
                }
            }
        }
    }
}
