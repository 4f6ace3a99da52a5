package gradewright;

import gradewright.ClassFile.Call;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rewriter that points a class's calls that draw, wait, tell the time, log or exit at the host's own. */
final class Redirects {
    private static final int HANDLE_TO_STATIC = 6;
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String CLOCK = "Ljava/time/Clock;";
    private static final String TRACE = "[Ljava/lang/StackTraceElement;";
    /** The exceptions whose messages name classes and their loaders, and those that catch them too. */
    private static final Set<String> MAY_NAME_HOST_CLASSES = Set.of("java/lang/NullPointerException",
            "java/lang/ClassCastException", "java/lang/RuntimeException", "java/io/NotSerializableException",
            "java/io/ObjectStreamException", "java/io/IOException", "java/lang/Exception", "java/lang/Throwable");

    private static final Set<String> FILE_PARAMETERS =
            Set.of("Ljava/lang/String;", "Ljava/io/File;", "Ljava/lang/String;Z", "Ljava/io/File;Z");

    private final ClassFile file;
    private final Map<String, ClassFile> family;
    private boolean namesStreamFile;

    private Redirects(ClassFile file, Map<String, ClassFile> family) {
        this.file = file;
        this.family = family;
        for (ClassFile member : family.values()) {
            for (ClassFile.Constant constant : member.pool) {
                namesStreamFile |= constant.text != null && constant.text.startsWith("/dev/std");
            }
        }
    }

    /** Rewrites one class. `family` holds the classes that were compiled with it, by their internal names. */
    static void apply(ClassFile file, Map<String, ClassFile> family) {
        for (String name : JdkReplacements.FOR_FINAL_CLASSES) {
            file.rename(name.replace('.', '/'), replacement(name.substring(name.lastIndexOf('.') + 1)));
        }
        Redirects redirects = new Redirects(file, family);
        redirects.patchHandles();
        for (MethodBody body : file.bodies) {
            redirects.patch(body);
        }
    }

    private static String replacement(String name) {
        return "gradewright/JdkReplacements$" + name;
    }

    /** Returns the subclass whose constructor is called instead, or null. */
    private static String subclass(Call call) {
        boolean onDescriptor = call.parameters().equals("Ljava/io/FileDescriptor;");
        return switch (call.fullName()) {
            case "java/util/Random.<init>" -> "gradewright/SteeredRandom";
            case "java/security/SecureRandom.<init>" ->
                    call.parameters().contains("Spi") ? null : replacement("SecureRandom");
            case "java/io/FileInputStream.<init>", "java/io/FileOutputStream.<init>", "java/io/FileReader.<init>",
                    "java/io/FileWriter.<init>" ->
                    onDescriptor ? call.owner().replace("java/io/", "gradewright/DescriptorStreams$") : null;
            default -> null;
        };
    }

    /** Returns the class whose static method is called instead, or null. With `+`, it takes the receiver first. */
    private static String hookOwner(Call call) {
        boolean bare = call.parameters().isEmpty();
        boolean oneArgument = call.parameters().indexOf(';') == call.parameters().length() - 1;
        return switch (call.fullName()) {
            case "java/lang/Math.random", "java/lang/StrictMath.random", "java/util/UUID.randomUUID",
                    "java/util/random/RandomGenerator.getDefault", "java/util/random/RandomGenerator.of",
                    "java/lang/System.console", "java/lang/System.exit", "java/lang/ClassLoader.getSystemClassLoader",
                    "java/lang/ClassLoader.getSystemResource", "java/lang/ClassLoader.getSystemResourceAsStream" ->
                            "RedirectedCalls";
            case "java/util/Collections.shuffle", "java/security/SecureRandom.getInstanceStrong",
                    "java/security/SecureRandom.getInstance" -> oneArgument ? "RedirectedCalls" : null;
            case "java/util/random/RandomGeneratorFactory.create" -> bare ? "+RedirectedCalls" : null;
            case "java/lang/Runtime.exit", "java/lang/Runtime.halt", "java/lang/Runtime.addShutdownHook",
                    "java/lang/Runtime.removeShutdownHook", "java/io/File.deleteOnExit" -> "+RedirectedCalls";
            case "java/lang/Thread.sleep", "java/lang/System.nanoTime", "java/lang/System.currentTimeMillis",
                    "java/time/Clock.system", "java/time/Clock.systemUTC", "java/time/Clock.systemDefaultZone",
                    "java/time/Clock.tickMillis", "java/time/Clock.tickSeconds", "java/time/Clock.tickMinutes",
                    "java/time/InstantSource.system" -> "RedirectedTimeCalls";
            case "java/util/concurrent/TimeUnit.sleep" -> "+RedirectedTimeCalls";
            case "java/lang/Thread.join" -> bare ? "+RedirectedTimeCalls" : null;
            case "java/lang/Runtime.exec", "java/lang/ProcessBuilder.start" -> "+ScreenCommands";
            case "java/util/logging/Logger.getLogger" -> oneArgument ? "CapturedLogger$Source" : null;
            case "java/util/logging/Logger.getGlobal", "java/util/logging/Logger.getAnonymousLogger" ->
                    bare ? "CapturedLogger$Source" : null;
            default -> null;
        };
    }

    private static Call hook(Call call) {
        String owner = hookOwner(call);
        if (owner == null) {
            return null;
        }
        return owner.startsWith("+")
                ? ours(owner.substring(1), call.name(), "(L" + call.owner() + ";" + call.descriptor().substring(1))
                : ours(owner, call.name(), call.descriptor());
    }

    private static Call ours(String owner, String name, String descriptor) {
        return new Call("gradewright/" + owner, name, descriptor);
    }

    /** Whether this is a call such as `LocalDate.now()`. Each has an overload that takes a clock. */
    static boolean callsNow(Call call) {
        return call.owner().startsWith("java/time/") && call.name().equals("now") && !call.parameters().equals(CLOCK);
    }

    /** Whether this is a call such as `new Date()`, whose result can be set to the run's time straight away. */
    static boolean makesDateOfNow(Call call) {
        return switch (call.fullName()) {
            case "java/util/Date.<init>" -> call.parameters().isEmpty();
            case "java/util/GregorianCalendar.<init>" -> !call.parameters().startsWith("I");
            case "java/util/Calendar.getInstance", "java/util/GregorianCalendar.getInstance" -> true;
            default -> false;
        };
    }

    /** Returns the call on the class that declares the method. A bare `sleep(10)` names the subclass of Thread. */
    static Call declared(Call call, Map<String, ClassFile> family) {
        String owner = call.owner();
        while (family.containsKey(owner) && !family.get(owner).signatures.contains(call.name() + call.descriptor())) {
            owner = family.get(owner).superName();
        }
        return new Call(owner, call.name(), call.descriptor());
    }

    /** Redirects method references, such as `Math::random`. */
    private void patchHandles() {
        for (ClassFile.Constant handle : List.copyOf(file.pool)) {
            Call call = handle.tag == ClassFile.METHOD_HANDLE ? file.call(handle.second) : null;
            if (call != null && subclass(call) != null) {
                handle.second = file.addCall(new Call(subclass(call), call.name(), call.descriptor()));
            } else if (call != null && hook(call) != null && !call.name().equals("join")) {
                handle.first = HANDLE_TO_STATIC;
                handle.second = file.addCall(hook(call));
            }
        }
    }

    private void patch(MethodBody body) {
        // javac nests each `new` with its constructor call like brackets.
        Deque<Integer> unconstructed = new ArrayDeque<>();
        for (int at : body.instructions) {
            int opcode = body.opcode(at);
            if (opcode == MethodBody.NEW) {
                unconstructed.push(at);
            } else if (opcode >= MethodBody.INVOKE_VIRTUAL && opcode <= MethodBody.INVOKE_STATIC) {
                Call call = file.call(body.operand(at));
                if (call.name().equals("<init>")) {
                    patchConstruction(body, at, namesStreamFile ? openedFirst(body, at, call) : call,
                            unconstructed.poll());
                } else {
                    patchCall(body, at, declared(call, family));
                }
            }
        }
        for (Map.Entry<Integer, String> handler : body.handlers().entrySet()) {
            if (MAY_NAME_HOST_CLASSES.contains(handler.getValue())) {
                body.callBefore(handler.getKey(), MethodBody.DUP, ours("HideHostNames", "caught", "(" + OBJECT + ")V"));
            }
        }
    }

    /** If a constructor opens a file, lets StreamFiles do that. Returns the constructor that is then called. */
    private Call openedFirst(MethodBody body, int at, Call call) {
        String given = call.parameters();
        String opener = !FILE_PARAMETERS.contains(given) || !body.hasRoom() ? "" : switch (call.owner()) {
            case "java/io/FileInputStream", "java/io/FileReader" -> "toRead:Ljava/io/FileDescriptor;";
            case "java/io/FileOutputStream", "java/io/FileWriter" -> "toWrite:Ljava/io/FileDescriptor;";
            case "java/io/PrintStream", "java/io/PrintWriter" -> "output:Ljava/io/OutputStream;";
            case "java/util/Scanner" -> given.equals("Ljava/io/File;") ? "input:Ljava/io/InputStream;" : "";
            default -> "";
        };
        if (opener.isEmpty()) {
            return call;
        }
        String[] nameAndResult = opener.split(":");
        String descriptor = "(" + OBJECT + (given.endsWith("Z") ? "Z)" : ")") + nameAndResult[1];
        Call opened = new Call(call.owner(), call.name(), "(" + nameAndResult[1] + ")V");
        body.callBefore(at, MethodBody.NOP, ours("StreamFiles", nameAndResult[0], descriptor));
        body.replace(at, MethodBody.INVOKE_SPECIAL, file.addCall(opened));
        return opened;
    }

    private static boolean readsFile(Call call) {
        return call.owner().equals("java/nio/file/Files") && call.parameters().equals("Ljava/nio/file/Path;")
                && call.name().matches("readAllBytes|readString|newBufferedReader|lines|readAllLines");
    }

    /** Redirects a constructor call. `madeAt` is where its `new` is, or null for `super(...)` and `this(...)`. */
    private void patchConstruction(MethodBody body, int at, Call call, Integer madeAt) {
        String subclass = subclass(call);
        if (subclass != null) {
            body.replace(at, MethodBody.INVOKE_SPECIAL,
                    file.addCall(new Call(subclass, call.name(), call.descriptor())));
            if (madeAt == null) {
                file.extend(subclass);
            } else {
                body.replace(madeAt, MethodBody.NEW, file.addClass(subclass));
            }
        }
        if (makesDateOfNow(call)) {
            body.callAfter(at, madeAt == null ? MethodBody.LOAD_THIS : MethodBody.DUP,
                    ours("RedirectedTimeCalls", "setToNow", "(" + OBJECT + ")V"));
        } else if (madeAt == null && (call.owner().startsWith("java/") || call.owner().startsWith("javax/"))) {
            body.callAfter(at, MethodBody.LOAD_THIS, ours("RedirectedCalls", "afterConstruction", "(" + OBJECT + ")V"));
        } else if (call.owner().equals("java/lang/Object")) {
            body.callAfter(at, MethodBody.DUP, ours("RedirectedCalls", "afterConstruction", "(" + OBJECT + ")V"));
        }
    }

    private void patchCall(MethodBody body, int at, Call call) {
        boolean mayReadInput = namesStreamFile && readsFile(call);
        Call hook = mayReadInput ? ours("StreamFiles", call.name(), call.descriptor()) : hook(call);
        if (hook != null) {
            body.replace(at, MethodBody.INVOKE_STATIC, file.addCall(hook));
        } else if (callsNow(call) && body.hasRoom()) {
            String result = call.descriptor().substring(call.descriptor().indexOf(')'));
            String clock = call.parameters().isEmpty() ? "systemDefaultZone" : "system";
            body.callBefore(at, MethodBody.NOP,
                    ours("RedirectedTimeCalls", clock, "(" + call.parameters() + ")" + CLOCK));
            body.replace(at, MethodBody.INVOKE_STATIC,
                    file.addCall(new Call(call.owner(), "now", "(" + CLOCK + result)));
        } else if (makesDateOfNow(call)) {
            body.callAfter(at, MethodBody.DUP, ours("RedirectedTimeCalls", "setToNow", "(" + OBJECT + ")V"));
        } else if (call.fullName().startsWith("javax/swing/JOptionPane.show")) {
            body.callBefore(at, MethodBody.NOP, ours("ScreenCommands$Dialogs", "refuse", "()V"));
        } else if (body.opcode(at) == MethodBody.INVOKE_VIRTUAL) {
            hideHostNames(body, at, call);
        }
    }

    private static void hideHostNames(MethodBody body, int at, Call call) {
        switch (call.name() + call.descriptor()) {
            case "printStackTrace()V" ->
                    body.callBefore(at, MethodBody.DUP, ours("HideHostNames", "cleanStackTrace", "(" + OBJECT + ")V"));
            case "printStackTrace(Ljava/io/PrintStream;)V", "printStackTrace(Ljava/io/PrintWriter;)V" ->
                    body.callBefore(at, MethodBody.DUP_TWO,
                            ours("HideHostNames", "cleanStackTrace", "(" + OBJECT + OBJECT + ")V"));
            case "getStackTrace()" + TRACE ->
                    body.callAfter(at, MethodBody.NOP, ours("HideHostNames", "trace", "(" + TRACE + ")" + TRACE));
            case "getClass()Ljava/lang/Class;", "getSuperclass()Ljava/lang/Class;" ->
                    body.callAfter(at, MethodBody.NOP,
                            ours("HideHostNames", "type", "(Ljava/lang/Class;)Ljava/lang/Class;"));
            default -> { }
        }
    }
}
