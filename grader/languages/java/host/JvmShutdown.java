package gradewright;

import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** What the JVM does around `main`: it waits for the threads that are not daemons, then runs the shutdown hooks. */
final class JvmShutdown {
    private static final int GLANCES_FOR_A_TIMER = 10;

    private final Run run;
    private final List<Thread> hooks = new ArrayList<>();
    private final List<File> doomed = new ArrayList<>();
    private final List<Runnable> chores = new ArrayList<>();
    /** Held by the thread that is ending the program. Any other that tries waits, as in the JVM. */
    private final Object ending = new Object();
    private boolean isEnding;
    private boolean mainReturned;

    JvmShutdown(Run run) {
        this.run = run;
    }

    /** As the launcher of JDK 25 does: with or without arguments, static or not. */
    Object launch(Class<?> type, String[] arguments) throws Throwable {
        Method main = Members.main(type);
        try {
            Object instance = Modifier.isStatic(main.getModifiers()) ? null : Members.construct(type, List.of());
            main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
        } catch (InvocationTargetException crash) {
            throw afterCrash(crash.getCause());
        }
        awaitOtherThreads();
        shutDown();
        return null;
    }

    /** Other threads are not waited for: the crash would be hidden behind one that never ends. */
    private Throwable afterCrash(Throwable crash) {
        run.ensureLive();
        Thread self = Thread.currentThread();
        Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
        if (self.getUncaughtExceptionHandler() != self.getThreadGroup()
                || handler != null && !(handler instanceof HideHostNames)) {
            self.getUncaughtExceptionHandler().uncaughtException(self, crash);
            return exit(1);
        }
        shutDown();
        return crash;
    }

    private void awaitOtherThreads() {
        synchronized (this) {
            mainReturned = true;
            notifyAll();
        }
        for (boolean found = !run.threads.isAlone(); found; ) {
            found = false;
            for (Thread thread : run.threads.others()) {
                if (!thread.isDaemon()) {
                    found = true;
                    await(thread);
                }
            }
        }
    }

    private void await(Thread thread) {
        while (thread.isAlive()) {
            run.ensureLive();
            try {
                run.clock.join(thread);
            } catch (InterruptedException ignoredAsByTheJvm) {
                continue;
            }
        }
    }

    /** The main thread lives on to serve the grader, but to the program it ends when `main` returns. */
    void join(Thread thread) throws InterruptedException {
        if (thread != run.threads.main) {
            run.clock.join(thread);
            return;
        }
        synchronized (this) {
            while (!mainReturned) {
                wait();
            }
        }
    }

    /** Lets the other threads go on a little. False if there are none. */
    boolean linger() {
        if (run.threads.isAlone()) {
            return false;
        }
        boolean waitsForTime = !run.clock.skipAhead(Thread.currentThread())
                && run.threads.other(Thread.State.TIMED_WAITING) != null;
        for (int glances = waitsForTime ? GLANCES_FOR_A_TIMER : 1; glances > 0; glances--) {
            Clock.glance();
        }
        return true;
    }

    Run.Unwind exit(int status) {
        synchronized (ending) {
            shutDown();
            return run.halt(status);
        }
    }

    private void shutDown() {
        synchronized (ending) {
            run.ensureLive();
            List<Thread> started = takeHooks();
            for (Thread hook : started) {
                hook.start();
            }
            for (Thread hook : started) {
                await(hook);
            }
            synchronized (this) {
                while (!chores.isEmpty()) {
                    chores.remove(0).run();
                }
                while (!doomed.isEmpty()) {
                    doomed.remove(doomed.size() - 1).delete();
                }
                isEnding = false; // A check may go on calling methods.
            }
        }
    }

    private synchronized List<Thread> takeHooks() {
        isEnding = true;
        List<Thread> taken = new ArrayList<>(hooks);
        hooks.clear();
        return taken;
    }

    synchronized void addHook(Thread hook) {
        refuseIfEnding();
        if (hook.isAlive() || hooks.contains(hook)) {
            throw new IllegalArgumentException(hook.isAlive() ? "Hook already running" : "Hook previously registered");
        }
        hooks.add(hook);
    }

    synchronized boolean removeHook(Thread hook) {
        refuseIfEnding();
        return hooks.remove(hook);
    }

    /** For what the JDK does in a shutdown hook of its own. */
    synchronized void atEnd(Runnable chore) {
        chores.add(chore);
    }

    synchronized void deleteOnExit(File file) {
        doomed.add(file.getAbsoluteFile());
    }

    private void refuseIfEnding() {
        if (isEnding) {
            throw new IllegalStateException("Shutdown in progress");
        }
    }
}
