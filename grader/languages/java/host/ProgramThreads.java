package gradewright;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The program's threads, of which the JVM's main thread is one, as against those of the JVM and the host. */
final class ProgramThreads {
    private static final int MOST_PAUSES_TO_SETTLE = 400;
    private static final int MOST_PAUSES_TO_END = 20;

    final Thread main = Thread.currentThread();

    private final ThreadGroup root = main.getThreadGroup().getParent();
    private final List<Thread> ours = inJvm();

    ProgramThreads() {
        ours.remove(main);
    }

    /** Starts a thread of the host's. It is outside the main group, so the program does not count it. */
    void startHostThread(Runnable work, String name) {
        Thread thread = new Thread(root, work, name, 256 << 10);
        thread.setDaemon(true);
        ours.add(thread);
        thread.start();
    }

    private List<Thread> inJvm() {
        Thread[] found = new Thread[root.activeCount() + 8];
        return new ArrayList<>(Arrays.asList(found).subList(0, root.enumerate(found)));
    }

    boolean isAlone() {
        return root.activeCount() == ours.size() + 1;
    }

    List<Thread> all() {
        if (isAlone()) {
            return List.of(main);
        }
        List<Thread> all = inJvm();
        all.removeAll(ours);
        return all;
    }

    /** Returns all but the calling thread. */
    List<Thread> others() {
        List<Thread> others = new ArrayList<>(all());
        others.remove(Thread.currentThread());
        return others;
    }

    void interruptOthers() {
        for (Thread thread : others()) {
            thread.interrupt();
        }
    }

    /** Returns another thread in this state, or null. The JDK's own are left out: they seem to run while they wait. */
    Thread other(Thread.State state) {
        for (Thread thread : others()) {
            if (thread.getState() == state && !thread.getClass().getName().endsWith(".InnocuousThread")) {
                return thread;
            }
        }
        return null;
    }

    /** Gives other threads a moment to finish what a call began, or to come to their next wait. */
    void settle() {
        for (int left = MOST_PAUSES_TO_SETTLE; left > 0 && !isAlone() && anyBusy(); left--) {
            Clock.pauseBriefly();
        }
    }

    /** Gives threads that were interrupted a moment to end, which costs far less than a new JVM. */
    void awaitEndOfOthers() {
        for (int left = MOST_PAUSES_TO_END; left > 0 && !isAlone(); left--) {
            Thread.interrupted();
            Clock.pauseBriefly();
        }
    }

    private boolean anyBusy() {
        return other(Thread.State.RUNNABLE) != null || other(Thread.State.BLOCKED) != null;
    }
}
