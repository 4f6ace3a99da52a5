package gradewright;

import java.io.BufferedReader;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Classes that take the place of the JDK's of the same name in student code. */
public final class JdkReplacements {
    /** The final classes that are replaced. No method of the JDK takes one, so every mention can be renamed. */
    static final List<String> FOR_FINAL_CLASSES = List.of(
            "java.util.concurrent.ThreadLocalRandom", "java.util.SplittableRandom", "java.io.Console", "java.lang.IO");

    private JdkReplacements() {}

    /** Returns the names of the JDK's classes that are replaced here. */
    static List<String> all() {
        List<String> names = new ArrayList<>(FOR_FINAL_CLASSES);
        names.add("java.security.SecureRandom");
        return names;
    }

    public static final class ThreadLocalRandom extends SteeredRandom {
        public static ThreadLocalRandom current() {
            return new ThreadLocalRandom();
        }
    }

    /** A steered SplittableRandom. The real one is final, so this one forwards to it once seeded. */
    public static final class SplittableRandom implements RandomGenerator.SplittableGenerator {
        private final RandomGenerator source;

        public SplittableRandom() { this(new SteeredRandom()); }
        public SplittableRandom(long seed) { this(new java.util.SplittableRandom(Run.current.clock.repeatable(seed))); }
        private SplittableRandom(RandomGenerator source) { this.source = source; }

        private java.util.SplittableRandom real() {
            return source instanceof java.util.SplittableRandom real
                    ? real : new java.util.SplittableRandom(nextLong());
        }

        @Override public SplittableRandom split() { return new SplittableRandom(real().split()); }
        @Override
        public SplittableRandom split(SplittableGenerator from) {
            return new SplittableRandom(real().split(from));
        }
        @Override public Stream<SplittableGenerator> splits(long count) { return splits(count, this); }
        @Override
        public Stream<SplittableGenerator> splits(SplittableGenerator from) {
            return splits(Long.MAX_VALUE, from);
        }

        @Override
        public Stream<SplittableGenerator> splits(long count, SplittableGenerator from) {
            return real().splits(count, from).map(SplittableRandom::new);
        }

        @Override public String toString() { return HideHostNames.text(super.toString()); }
        @Override public long nextLong() { return source.nextLong(); }
        @Override public int nextInt() { return source.nextInt(); }
        @Override public int nextInt(int bound) { return source.nextInt(bound); }
        @Override public int nextInt(int origin, int bound) { return source.nextInt(origin, bound); }
        @Override public double nextDouble() { return source.nextDouble(); }
    }

    public static class SecureRandom extends java.security.SecureRandom {
        private final SteeredRandom steered = new SteeredRandom();

        public SecureRandom() {
            super(null, null);
        }

        /** Ignores the seed. The real one mixes it with the system's entropy, so it never repeats either. */
        public SecureRandom(byte[] seed) {
            this();
        }

        @Override public void setSeed(long seed) {}
        @Override public void setSeed(byte[] seed) {}
        @Override public String toString() { return "SecureRandom"; }
        @Override public void nextBytes(byte[] bytes) { Run.current.chance.fill(bytes); }
        @Override public int nextInt() { return steered.nextInt(); }
        @Override public int nextInt(int bound) { return steered.nextInt(bound); }
        @Override public int nextInt(int origin, int bound) { return steered.nextInt(origin, bound); }
        @Override public double nextDouble() { return steered.nextDouble(); }

        @Override
        public byte[] generateSeed(int length) {
            byte[] seed = new byte[length];
            nextBytes(seed);
            return seed;
        }
    }

    public static final class Console implements java.io.Flushable {
        private final BufferedReader reader =
                new BufferedReader(new InputStreamReader(Run.current.streams.in, StandardCharsets.UTF_8));
        private final PrintWriter writer = Run.current.streams.unbufferedWriter();

        public PrintWriter writer() { return writer; }
        public Reader reader() { return reader; }
        public Charset charset() { return StandardCharsets.UTF_8; }
        public boolean isTerminal() { return true; }
        public Console printf(String format, Object... values) { return format(format, values); }
        public Console printf(Locale locale, String format, Object... values) { return format(locale, format, values); }
        public Console format(String format, Object... values) { return format(usualLocale(), format, values); }
        public String readLine(String format, Object... values) { return readLine(usualLocale(), format, values); }
        public char[] readPassword() { return readPassword(""); }
        public char[] readPassword(String format, Object... values) {
            return readPassword(usualLocale(), format, values);
        }
        @Override public void flush() {}
        @Override public String toString() { return HideHostNames.text(super.toString()); }

        private static Locale usualLocale() {
            return Locale.getDefault(Locale.Category.FORMAT);
        }

        public Console format(Locale locale, String format, Object... values) {
            writer.format(locale, format, values);
            return this;
        }

        public String readLine(Locale locale, String format, Object... values) {
            return format(locale, format, values).readLine();
        }

        public char[] readPassword(Locale locale, String format, Object... values) {
            String line = readLine(locale, format, values);
            return line == null ? null : line.toCharArray();
        }

        public String readLine() {
            return lineFrom(reader);
        }
    }

    private static String lineFrom(BufferedReader reader) {
        try {
            return reader.readLine();
        } catch (IOException error) {
            throw new IOError(error);
        }
    }

    public static final class IO {
        public static void print(Object value) { System.out.print(value); System.out.flush(); }
        public static void println(Object value) { System.out.println(value); }
        public static void println() { System.out.println(); }
        public static String readln() { return lineFrom(Run.current.streams.lines()); }

        public static String readln(String prompt) {
            print(prompt);
            return readln();
        }
    }
}
