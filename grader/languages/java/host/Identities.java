package gradewright;

/**
 * The identity hashes of the program's objects. The JVM's own depend on all that it has done before, so the order of
 * a HashSet of enums would differ from run to run. These depend on the run alone, and follow the order of making.
 */
final class Identities {
    /** The most objects that get a hash. The collector must keep the header of each, which costs memory. */
    private static final int MOST = 1 << 16;

    private int made;
    private int salt;

    /** Begins the series of one test of a suite. The salt keeps its hashes apart from those of earlier tests. */
    void restart(int salt) {
        this.salt = salt;
        made = 0;
    }

    void giveTo(Object instance) {
        if (instance instanceof Enum<?> constant) {
            giveToConstant(constant);
        } else if (made < MOST) {
            JvmInternals.setIdentityHash(instance, hash(made * 0x9E37 + 0x1B6D + salt, made));
            made++;
        }
    }

    static void giveToConstant(Enum<?> constant) {
        int scramble = constant.getDeclaringClass().getName().hashCode();
        JvmInternals.setIdentityHash(constant, hash(scramble, constant.ordinal()));
    }

    /** Returns a hash that looks like any other. A HashMap folds its upper half into the lower, and gets `place`. */
    private static int hash(int scramble, int place) {
        int upper = scramble & 0x3FFF | 0x4000;
        return upper << 16 | (upper ^ place) & 0xFFFF;
    }
}
