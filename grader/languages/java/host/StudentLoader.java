package gradewright;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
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
 * resources are found, is the working folder and then the course's jars.
 */
final class StudentLoader extends ClassLoader {
    private final Set<String> watched = new HashSet<>();
    private final Program program;
    private final ProtectionDomain origin;
    private boolean holdsState;

    StudentLoader(Program program) {
        super(StudentLoader.class.getClassLoader());
        this.program = program;
        origin = program.has(ProgramFeature.FILES)
                ? new ProtectionDomain(new CodeSource(url("", new File(""), ""), (Certificate[]) null), null)
                : null;
    }

    /** Classes with no static state are as good as new, and keep what the JVM has resolved and compiled for them. */
    synchronized StudentLoader asNew() {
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

    private static URL url(String before, File file, String after) {
        try {
            return new URL(before + file.getAbsoluteFile().toURI().normalize() + after);
        } catch (MalformedURLException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
