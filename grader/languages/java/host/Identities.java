package gradewright;

/**
 * Gives the program's objects their identity hashes. The JVM's own depend on all that it has done before, so the order
 * of a HashSet of enums would differ from run to run. These depend on the run alone, and follow the order of making.
 */
final class Identities {
    /** The collector has to keep the header of each object that has a hash, which costs memory. */
    private static final int MOST = 1 << 16;

    private int made;

    void giveTo(Object instance) {
        if (instance instanceof Enum<?> constant) {
            giveToConstant(constant);
        } else if (made < MOST) {
            Internals.setIdentityHash(instance, hash(made * 0x9E37 + 0x1B6D, made));
            made++;
        }
    }

    static void giveToConstant(Enum<?> constant) {
        int scramble = constant.getDeclaringClass().getName().hashCode();
        Internals.setIdentityHash(constant, hash(scramble, constant.ordinal()));
    }

    /** It looks like any other, but a HashMap, which folds the upper half into the lower, finds `place` in it. */
    private static int hash(int scramble, int place) {
        int upper = scramble & 0x3FFF | 0x4000;
        return upper << 16 | (upper ^ place) & 0xFFFF;
    }
}
