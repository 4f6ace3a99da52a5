package gradewright;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Defines the student's classes afresh, so no static state passes from one run to the next. */
final class StudentLoader extends ClassLoader {
    private final Set<String> watched = new HashSet<>();
    private final Map<String, byte[]> classes;
    private boolean holdsState;

    StudentLoader(Map<String, byte[]> classes) {
        super(StudentLoader.class.getClassLoader());
        this.classes = classes;
    }

    /** Classes with no static state are as good as new, and keep what the JVM has resolved and compiled for them. */
    synchronized StudentLoader asNew() {
        return holdsState ? fresh() : this;
    }

    /** It is never used twice, so there is no need to look at its classes. */
    StudentLoader fresh() {
        StudentLoader fresh = new StudentLoader(classes);
        fresh.holdsState = true;
        return fresh;
    }

    /** Objects are noted where the chain of constructors leaves the student's classes. */
    boolean watch(String name) {
        while (owns(name)) {
            String parent = new ClassFile(classes.get(name)).superName().replace('/', '.');
            if (!owns(parent)) {
                break;
            }
            name = parent;
        }
        return watched.add(name);
    }

    boolean owns(String name) {
        return classes.containsKey(name) && !name.startsWith("gradewright.");
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!owns(name)) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        byte[] bytes = watched.contains(name) ? Redirects.watch(classes.get(name)) : classes.get(name);
        holdsState = holdsState || new ClassFile(bytes).hasStaticState();
        return defineClass(name, bytes, 0, bytes.length);
    }
}
