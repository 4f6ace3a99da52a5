package gradewright;

/** The run's stream of fractions: the grader's first one, then SplitMix64 from the case's seed. */
final class Chance {
    private static final double EDGE = 0x1p-20;
    private static final double WIDEST_EXACT_SPAN = 0x1p48;

    private final long seed;
    private long state;
    private Double first;

    Chance(long seed, Double first) {
        this.seed = this.state = seed;
        this.first = first;
    }

    /** Begins the stream of one test of a suite, which depends on the run's seed and on `salt` alone. */
    synchronized void restart(int salt) {
        state = seed ^ salt;
    }

    private synchronized long bits() {
        long z = state += 0x9E3779B97F4A7C15L;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    synchronized double fraction() {
        double fraction = first != null ? first : (bits() >>> 11) * 0x1p-53;
        first = null;
        return Math.min(Math.max(fraction, EDGE), 1 - EDGE);
    }

    long between(long origin, long bound) {
        if (origin >= bound) {
            throw new IllegalArgumentException("bound must be greater than origin");
        }
        double span = (double) bound - origin;
        if (span <= WIDEST_EXACT_SPAN) {
            return origin + (long) (fraction() * span);
        }
        // The low bits come from the seed. EDGE keeps the result far enough from both ends.
        return (long) (origin + fraction() * span) ^ bits() >>> 44;
    }

    long below(long bound) {
        if (bound <= 0) {
            throw new IllegalArgumentException("bound must be positive");
        }
        return between(0, bound);
    }

    /** Draws any long. Its low bits come from the seed, since a fraction has too few and a remainder uses them. */
    long anyLong() {
        return between(Integer.MIN_VALUE, 1L << 31) << 32 | bits() >>> 32;
    }

    /** Draws any int. Its low bits come from the seed too. */
    int anyInt() {
        return (int) (between(Short.MIN_VALUE * 256L, 1 << 23) << 8 | bits() >>> 56);
    }

    void fill(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) between(0, 256);
        }
    }
}
