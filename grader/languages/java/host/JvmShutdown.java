package gradewright;

import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** The start and the end of a program, as in the JVM: `main`, the wait for other threads, the shutdown hooks. */
final class JvmShutdown {
    private static final int PAUSES_FOR_A_TIMER = 10;

    private final Run run;
    private final List<Thread> hooks = new ArrayList<>();
    private final List<File> filesToDelete = new ArrayList<>();
    private final List<Runnable> exitTasks = new ArrayList<>();
    /** The lock of the thread that is ending the program. Any other that tries waits, as in the JVM. */
    private final Object ending = new Object();
    private boolean isEnding;
    private boolean mainReturned;

    JvmShutdown(Run run) {
        this.run = run;
    }

    /** Runs `main` as the launcher of JDK 25 does: with or without arguments, static or not. */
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

    /** Ends a program whose `main` threw. Unless that is handled, it waits for no thread: one may hide the crash. */
    private Throwable afterCrash(Throwable crash) {
        run.ensureLive();
        Thread self = Thread.currentThread();
        Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
        if (self.getUncaughtExceptionHandler() != self.getThreadGroup()
                || handler != null && !(handler instanceof HideHostNames)) {
            self.getUncaughtExceptionHandler().uncaughtException(self, crash);
            awaitOtherThreads();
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

    /** Waits for a thread. The main one lives on to serve the grader, but counts as ended once `main` returns. */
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
        for (int pauses = waitsForTime ? PAUSES_FOR_A_TIMER : 1; pauses > 0; pauses--) {
            Clock.pauseBriefly();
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
                while (!exitTasks.isEmpty()) {
                    exitTasks.remove(0).run();
                }
                while (!filesToDelete.isEmpty()) {
                    filesToDelete.remove(filesToDelete.size() - 1).delete();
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

    /** Registers work that the JDK would do in a shutdown hook of its own. */
    synchronized void atEnd(Runnable task) {
        exitTasks.add(task);
    }

    synchronized void deleteOnExit(File file) {
        filesToDelete.add(file.getAbsoluteFile());
    }

    private void refuseIfEnding() {
        if (isEnding) {
            throw new IllegalStateException("Shutdown in progress");
        }
    }
}
