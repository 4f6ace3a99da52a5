package gradewright;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipFile;

/**
 * Defines the student's classes afresh, so no static state passes from one run to the next. Its class path, where
 * resources are found, is those classes, the working folder and then the course's jars.
 */
final class StudentLoader extends ClassLoader {
    private final Set<String> watched = new HashSet<>();
    private final Program program;
    private final ProtectionDomain origin;
    /** The names of the classes whose steps are traced. */
    private final List<Object> traced;
    private boolean holdsState;

    StudentLoader(Program program) {
        this(program, List.of());
    }

    StudentLoader(Program program, List<Object> traced) {
        super(StudentLoader.class.getClassLoader());
        this.program = program;
        this.traced = traced;
        origin = program.has(ProgramFeature.FILES)
                ? new ProtectionDomain(new CodeSource(url("", new File(""), ""), (Certificate[]) null), null)
                : null;
    }

    /** Classes with no static state are as good as new, and keep what the JVM has resolved and compiled for them. */
    synchronized StudentLoader asNew() {
        watched.clear();
        return holdsState || program.plain ? new StudentLoader(program) : this;
    }

    boolean watch(String name) {
        return watched.add(name);
    }

    /** Whether a check wants to see the objects of this one's class. */
    boolean watches(Object instance) {
        if (!watched.isEmpty()) {
            for (Class<?> type = instance.getClass(); type != null; type = type.getSuperclass()) {
                if (watched.contains(type.getName())) {
                    return true;
                }
            }
        }
        return false;
    }

    boolean owns(String name) {
        return program.owns(name);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = program.classFile(name);
        if (bytes == null) {
            return withSteadyHashes(super.loadClass(name, resolve));
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        holdsState |= program.hasStaticState(name);
        bytes = traced.contains(name) ? program.tracedClassFile(name) : bytes;
        return defineClass(name, bytes, 0, bytes.length, origin);
    }

    /** The constants of an enum such as DayOfWeek outlive the run that first asks for their hashes. */
    private static Class<?> withSteadyHashes(Class<?> type) {
        if (type.isEnum() && type.getClassLoader() == null) {
            for (Object constant : type.getEnumConstants()) {
                Identities.giveToConstant((Enum<?>) constant);
            }
        }
        return type;
    }

    @Override
    protected URL findResource(String name) {
        Enumeration<URL> found = findResources(name);
        return found.hasMoreElements() ? found.nextElement() : null;
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        List<URL> found = new ArrayList<>();
        String type = name.endsWith(".class") ? name.substring(0, name.length() - ".class".length()).replace('/', '.') : "";
        if (program.owns(type)) {
            found.add(InMemory.url(name, program.classFile(type)));
        }
        // Where `java` itself, an IDE and Maven keep them.
        for (String folder : List.of(".", "src", "src/main/resources", "resources")) {
            if (new File(folder, name).exists() && !name.startsWith("/")) {
                found.add(url("", new File(folder, name), ""));
            }
        }
        for (ZipFile jar : program.jars) {
            if (jar.getEntry(name) != null) {
                found.add(url("jar:", new File(jar.getName()), "!/" + name));
            }
        }
        return Collections.enumeration(found);
    }

    /** A class file that is on no disk. Its address is the one that it would have in the working folder. */
    private static final class InMemory extends URLStreamHandler {
        private final byte[] bytes;

        private InMemory(byte[] bytes) {
            this.bytes = bytes;
        }

        static URL url(String name, byte[] bytes) {
            try {
                return new URL("file", "", -1, StudentLoader.url("", new File(name), "").getFile(), new InMemory(bytes));
            } catch (MalformedURLException impossible) {
                throw new IllegalStateException(impossible);
            }
        }

        @Override
        protected URLConnection openConnection(URL address) {
            return new URLConnection(address) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() {
                    return new ByteArrayInputStream(bytes);
                }
            };
        }
    }

    private static URL url(String before, File file, String after) {
        try {
            return new URL(before + file.getAbsoluteFile().toURI().normalize() + after);
        } catch (MalformedURLException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
