package gradewright;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tells the student's threads from the JVM's own. */
final class Threads {
    private static final int FAREWELL_MILLIS = 10;

    private final ThreadGroup root = Thread.currentThread().getThreadGroup().getParent();
    private final List<Thread> ours = all();

    private List<Thread> all() {
        Thread[] found = new Thread[root.activeCount() + 8];
        return new ArrayList<>(Arrays.asList(found).subList(0, root.enumerate(found)));
    }

    /** The student's threads, the caller aside. */
    List<Thread> others() {
        List<Thread> others = all();
        others.removeAll(ours);
        others.remove(Thread.currentThread());
        return others;
    }

    void interruptOthers() {
        for (Thread thread : others()) {
            thread.interrupt();
        }
    }

    /** False if one lives on, in which case this JVM is no longer clean. */
    boolean endAll() throws InterruptedException {
        interruptOthers();
        for (Thread thread : others()) {
            thread.join(FAREWELL_MILLIS);
            if (thread.isAlive()) {
                return false;
            }
        }
        return others().isEmpty();
    }
}
