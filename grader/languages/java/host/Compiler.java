package gradewright;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * The warm compiler. It sees only the text that it is sent and the course's jars: no source path and no annotation
 * processing, so it never runs a student's code and no submission can meet another.
 */
public final class Compiler {
    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final CachingFileManager platform;
    private final boolean hasJars;

    private Compiler(List<File> jars) throws IOException {
        hasJars = !jars.isEmpty();
        platform = new CachingFileManager(javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8),
                jars);
    }

    public static void main(String[] classPath) throws IOException {
        new ParentWatcher().start();
        Wire wire = new Wire();
        List<File> jars = new ArrayList<>();
        for (String jar : classPath) {
            jars.add(new File(jar));
        }
        Compiler compiler = new Compiler(jars);
        while (true) {
            List<Object> request = wire.receive();
            wire.send("compiled", compiler.compile((String) request.get(1), Json.list(request.get(2))));
        }
    }

    /** The thread that ends a busy compiler once the grader is gone. An idle one ends with its input. */
    private static final class ParentWatcher extends Thread {
        private static final int LOOK_MILLIS = 500;
        private final long grader = parent();

        ParentWatcher() {
            setDaemon(true);
        }

        private static long parent() {
            var parent = ProcessHandle.current().parent();
            return parent.isPresent() ? parent.get().pid() : 0;
        }

        @Override
        public void run() {
            try {
                while (parent() == grader) {
                    sleep(LOOK_MILLIS);
                }
            } catch (InterruptedException | OutOfMemoryError leftToTheGrader) {
                return;
            }
            throw Wire.quit();
        }
    }

    private static final class Source extends SimpleJavaFileObject {
        final int index;
        private final String text;

        Source(int index, String name, String text) {
            super(URI.create("source:///" + index + "/" + name), Kind.SOURCE);
            this.index = index;
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        /** Allows a public class in a file of any name. */
        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return !simpleName.endsWith("-info");
        }
    }

    private static final class InMemory extends ForwardingJavaFileManager<CachingFileManager> {
        final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
        final Map<String, Object> origins = new TreeMap<>();

        InMemory(CachingFileManager platform) {
            super(platform);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject source) {
            classes.put(name, new ByteArrayOutputStream());
            origins.put(name, ((Source) source).index);
            return new SimpleJavaFileObject(URI.create("class:///output"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return classes.get(name);
                }
            };
        }
    }

    /** Compiles with the usual modules first, since setting up all of the JDK's takes longer than coursework does. */
    private Map<String, Object> compile(String release, List<Object> files) {
        Map<String, Object> quick = compile(release, files, List.of("--limit-modules", "java.base,java.logging"));
        return quick.containsKey("payload") || quick.containsKey("exhausted")
                ? quick : compile(release, files, List.of());
    }

    private Map<String, Object> compile(String release, List<Object> files, List<String> modules) {
        List<Source> sources = new ArrayList<>();
        for (Object file : files) {
            sources.add(new Source(sources.size(), (String) Json.list(file).get(0), (String) Json.list(file).get(1)));
        }
        // Inline concatenation spares each host the bootstrap of invokedynamic.
        List<String> options = new ArrayList<>(
                List.of("-proc:none", "-implicit:none", "-g", "-nowarn", "-Xlint:none", "-XDstringConcat=inline"));
        options.addAll(modules);
        if (Integer.parseInt(release) != Runtime.version().feature()) {
            options.addAll(List.of("--release", release));
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        InMemory output = new InMemory(platform);
        try {
            boolean built = javac.getTask(Writer.nullWriter(), output, diagnostics, options, null, sources).call();
            return built ? Map.of("payload", payload(output), "origins", output.origins)
                    : Map.of("errors", errors(diagnostics));
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
            Throwable cause = failure.getCause() == null ? failure : failure.getCause();
            return Map.of(cause instanceof VirtualMachineError ? "exhausted" : "fault", cause.toString());
        }
    }

    /** Returns the data that the host's Program is made from. */
    private Map<String, Object> payload(InMemory output) {
        Map<String, ClassFile> family = new LinkedHashMap<>();
        for (ByteArrayOutputStream bytes : output.classes.values()) {
            ClassFile file = new ClassFile(bytes.toByteArray());
            family.put(file.name(), file);
        }
        Set<ProgramFeature> features = ProgramFeature.of(family.values(), family);
        boolean scansPlainly = !hasJars;
        for (ClassFile file : family.values()) {
            scansPlainly &= Scanner.answers(file.calls());
        }
        Map<String, Object> classes = new LinkedHashMap<>();
        Map<String, Object> quick = new LinkedHashMap<>();
        List<String> stateful = new ArrayList<>();
        for (ClassFile file : family.values()) {
            String name = file.name().replace('/', '.');
            Redirects.apply(file, family);
            classes.put(name, Base64.getEncoder().encodeToString(file.toBytes()));
            if (scansPlainly && file.rename("java/util/Scanner", "gradewright/Scanner")) {
                quick.put(name, Base64.getEncoder().encodeToString(file.toBytes()));
            }
            if (file.hasStaticState()) {
                stateful.add(name);
            }
        }
        List<String> names = features.stream().map(ProgramFeature::name).toList();
        return Map.of("classes", classes, "quick", quick, "stateful", stateful, "traits", names);
    }

    private static List<Object> errors(DiagnosticCollector<JavaFileObject> diagnostics) {
        List<Object> errors = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> found : diagnostics.getDiagnostics()) {
            if (found.getKind() == Diagnostic.Kind.ERROR) {
                int index = found.getSource() instanceof Source source ? source.index : -1;
                errors.add(List.of(index, found.getLineNumber(), found.getCode(), found.getMessage(Locale.ROOT)));
            }
        }
        return errors;
    }
}
