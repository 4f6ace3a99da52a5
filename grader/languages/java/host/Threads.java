package gradewright;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tells the student's threads from the JVM's own. */
final class Threads {
    private static final int FAREWELL_MILLIS = 10;

    private final ThreadGroup root = Thread.currentThread().getThreadGroup().getParent();
    private final Thread supervisor = Thread.currentThread();
    private final List<Thread> ours = all();

    private List<Thread> all() {
        Thread[] found = new Thread[root.activeCount() + 8];
        return new ArrayList<>(Arrays.asList(found).subList(0, root.enumerate(found)));
    }

    /** The student's threads, the caller aside. */
    List<Thread> others() {
        Thread self = Thread.currentThread();
        if (root.activeCount() == ours.size() + (self == supervisor ? 0 : 1)) {
            return List.of();
        }
        List<Thread> others = all();
        others.removeAll(ours);
        others.remove(self);
        return others;
    }

    void interruptOthers() {
        for (Thread thread : others()) {
            thread.interrupt();
        }
    }

    /** False if one lives on, in which case this JVM is no longer clean. */
    boolean endAll() throws InterruptedException {
        List<Thread> left = others();
        if (left.isEmpty()) {
            return true;
        }
        interruptOthers();
        for (Thread thread : left) {
            thread.join(FAREWELL_MILLIS);
            if (thread.isAlive()) {
                return false;
            }
        }
        return others().isEmpty();
    }
}
