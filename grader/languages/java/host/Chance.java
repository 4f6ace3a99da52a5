package gradewright;

/** The run's stream of fractions: the grader's first one, then SplitMix64 from the case's seed. */
final class Chance {
    private static final double EDGE = 0x1p-20;
    private static final double WIDEST_EXACT_SPAN = 0x1p48;

    private long state;
    private Double first;

    Chance(long seed, Double first) {
        this.state = seed;
        this.first = first;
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

    /** A fraction has too few bits for a long, and a remainder looks at the low ones. */
    long anyLong() {
        return between(Integer.MIN_VALUE, 1L << 31) << 32 | bits() >>> 32;
    }

    /** Low bits come from the seed, for the same reason. */
    int anyInt() {
        return (int) (between(Short.MIN_VALUE * 256L, 1 << 23) << 8 | bits() >>> 56);
    }

    void fill(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) between(0, 256);
        }
    }
}
