import java.net.URLClassLoader;
import java.net.URL;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

/** Compiles and runs the A.java in each given folder, and writes the first thing that went wrong beside it. */
public class Trials {
    public static void main(String[] folders) throws Exception {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, null);
        for (String folder : folders) {
            Files.writeString(Path.of(folder, "outcome"), outcome(javac, files, folder));
        }
    }

    static String outcome(JavaCompiler javac, StandardJavaFileManager files, String folder) throws Exception {
        var found = new DiagnosticCollector<JavaFileObject>();
        var options = List.of("-g", "-proc:none", "-d", folder);
        javac.getTask(null, files, found, options, null, files.getJavaFileObjects(Path.of(folder, "A.java"))).call();
        for (var error : found.getDiagnostics()) {
            if (error.getKind() == Diagnostic.Kind.ERROR) {
                return error.getCode() + "\n" + error.getLineNumber() + "\n" + error.getMessage(Locale.ROOT);
            }
        }
        try (var loader = new URLClassLoader(new URL[] {Path.of(folder).toUri().toURL()})) {
            loader.loadClass("A").getMethod("run").invoke(null);
            return "nothing\n1\n";
        } catch (java.lang.reflect.InvocationTargetException wrapped) {
            return wrapped.getCause().getClass().getSimpleName() + "\n3\n" + Objects.toString(wrapped.getCause().getMessage(), "");
        }
    }
}
