package gradewright;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** The compiler's view of the JDK and the course's jars. It lists each package once, since listing is slow. */
final class CachingFileManager extends ForwardingJavaFileManager<StandardJavaFileManager> {
    /** The names of anonymous classes, which no source can refer to. */
    private static final Pattern ANONYMOUS = Pattern.compile("\\$\\d");

    private final Map<String, List<JavaFileObject>> packages = new HashMap<>();
    private final Map<JavaFileObject, String> names = new IdentityHashMap<>();

    CachingFileManager(StandardJavaFileManager files, List<File> jars) throws IOException {
        super(files);
        files.setLocation(StandardLocation.CLASS_PATH, jars);
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
    }

    @Override
    public Iterable<JavaFileObject> list(Location module, String name, Set<JavaFileObject.Kind> kinds, boolean recurse)
            throws IOException {
        if (module != StandardLocation.CLASS_PATH
                && !module.getName().startsWith(StandardLocation.SYSTEM_MODULES.getName())) {
            return super.list(module, name, kinds, recurse);
        }
        String key = module.getName() + name + kinds + recurse;
        if (!packages.containsKey(key)) {
            List<JavaFileObject> files = new ArrayList<>();
            for (JavaFileObject file : super.list(module, name, kinds, recurse)) {
                String binaryName = super.inferBinaryName(module, file);
                if (!ANONYMOUS.matcher(binaryName).find()) {
                    files.add(file);
                    names.put(file, binaryName);
                }
            }
            packages.put(key, files);
        }
        return packages.get(key);
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        String known = names.get(file);
        return known != null ? known : super.inferBinaryName(location, file);
    }
}
