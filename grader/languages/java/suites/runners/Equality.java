package gradewright;

/** Notices an object that equals everything. The grader puts a call of it at the start of a suspect `equals`. */
public final class Equality {
    private Equality() {}

    public static void compared(Object object) {
        Suite suite = Suite.current;
        if (suite.probed.add(object.getClass()) && equalsAnything(object)) {
            suite.metWildcard |= suite.calledByTest(new Throwable().getStackTrace());
            suite.probed.remove(object.getClass());
        }
    }

    private static boolean equalsAnything(Object object) {
        try {
            return object.equals(new Object());
        } catch (RuntimeException careless) {
            return false;
        }
    }
}
