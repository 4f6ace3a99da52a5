import java.nio.file.*;
import java.util.*;
import javax.tools.*;

/** Compiles the sources in each folder of the given one, as `javac -g` would there, but in one JVM. */
public class CompileEach {
    public static void main(String[] arguments) throws Exception {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, java.nio.charset.StandardCharsets.UTF_8);
        for (Path folder : Files.list(Path.of(arguments[0])).toList()) {
            List<Path> sources = Files.walk(folder).filter(path -> path.toString().endsWith(".java")).toList();
            List<String> options = List.of("-g", "-proc:none", "-nowarn", "-d", folder.toString());
            if (!javac.getTask(null, files, null, options, null, files.getJavaFileObjectsFromPaths(sources)).call()) {
                System.exit(1);
            }
        }
    }
}
