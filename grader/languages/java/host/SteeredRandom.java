package gradewright;

import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The replacement for Random. It answers from the run's chance until the student seeds it. */
public class SteeredRandom extends Random {
    private static final long serialVersionUID = 1;

    private boolean steered;

    public SteeredRandom() {
        super(0);
        steered = true;
    }

    public SteeredRandom(long seed) {
        super(seed);
    }

    private static Chance chance() {
        return Run.current.chance;
    }

    @Override
    public synchronized void setSeed(long seed) {
        steered = false;
        super.setSeed(Run.current.clock.repeatable(seed));
    }

    @Override
    public String toString() {
        return HideHostNames.text(super.toString());
    }

    @Override
    protected int next(int bits) {
        return steered ? (int) chance().between(0, 1L << bits) : super.next(bits);
    }

    @Override
    public int nextInt() {
        return steered ? chance().anyInt() : super.nextInt();
    }

    @Override
    public int nextInt(int bound) {
        return steered ? (int) chance().below(bound) : super.nextInt(bound);
    }

    @Override
    public int nextInt(int origin, int bound) {
        return steered ? (int) chance().between(origin, bound) : super.nextInt(origin, bound);
    }

    @Override
    public long nextLong() {
        return steered ? chance().anyLong() : super.nextLong();
    }

    @Override
    public long nextLong(long bound) {
        return steered ? chance().below(bound) : super.nextLong(bound);
    }

    @Override
    public long nextLong(long origin, long bound) {
        return steered ? chance().between(origin, bound) : super.nextLong(origin, bound);
    }

    @Override
    public double nextDouble() {
        return steered ? chance().fraction() : super.nextDouble();
    }

    @Override
    public IntStream ints(int origin, int bound) {
        return steered ? ints(Long.MAX_VALUE, origin, bound) : super.ints(origin, bound);
    }

    @Override
    public IntStream ints(long size, int origin, int bound) {
        IntStream ordinary = super.ints(size, origin, bound);
        return steered ? IntStream.generate(() -> nextInt(origin, bound)).limit(size) : ordinary;
    }

    @Override
    public LongStream longs(long origin, long bound) {
        return steered ? longs(Long.MAX_VALUE, origin, bound) : super.longs(origin, bound);
    }

    @Override
    public LongStream longs(long size, long origin, long bound) {
        LongStream ordinary = super.longs(size, origin, bound);
        return steered ? LongStream.generate(() -> nextLong(origin, bound)).limit(size) : ordinary;
    }
}
