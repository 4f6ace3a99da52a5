package gradewright;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Classes that take the place of the JDK's of the same name in student code. Redirects lists them. */
public final class StandIns {
    private StandIns() {}

    public static final class ThreadLocalRandom extends SteeredRandom {
        public static ThreadLocalRandom current() {
            return new ThreadLocalRandom();
        }
    }

    /** The real one is final, so this one forwards to it once seeded. */
    public static final class SplittableRandom implements java.util.random.RandomGenerator {
        private final java.util.random.RandomGenerator source;

        public SplittableRandom() { source = new SteeredRandom(); }
        public SplittableRandom(long seed) { source = new java.util.SplittableRandom(seed); }
        public SplittableRandom split() { return new SplittableRandom(nextLong()); }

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

        /** The real one mixes a seed with the system's entropy, so a seed never makes it repeat. */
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

    public static class Date extends java.util.Date {
        public Date() { super(Hooks.currentTimeMillis()); }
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
        public char[] readPassword() { return readPassword(""); }
        @Override public void flush() {}

        public Console format(String format, Object... values) {
            writer.format(format, values);
            return this;
        }

        public String readLine(String format, Object... values) {
            return format(format, values).readLine();
        }

        public char[] readPassword(String format, Object... values) {
            String line = readLine(format, values);
            return line == null ? null : line.toCharArray();
        }

        public String readLine() {
            try {
                return reader.readLine();
            } catch (IOException error) {
                throw new IOError(error);
            }
        }
    }

    public static final class IO {
        public static void print(Object value) { System.out.print(value); }
        public static void println(Object value) { System.out.println(value); }
        public static void println() { System.out.println(); }
        public static String readln() { return Hooks.console().readLine(); }

        public static String readln(String prompt) {
            print(prompt);
            return readln();
        }
    }

    /** Keeps `new FileInputStream(FileDescriptor.in)` from reading the grader's requests. */
    public static class FileInputStream extends java.io.FileInputStream {
        public FileInputStream(FileDescriptor standardInput) { super(new FileDescriptor()); }

        @Override public int read() throws IOException { return Run.current.streams.in.read(); }
        @Override public int read(byte[] to) throws IOException { return read(to, 0, to.length); }
        @Override public int available() throws IOException { return Run.current.streams.in.available(); }
        @Override public byte[] readAllBytes() throws IOException { return Run.current.streams.in.readAllBytes(); }

        @Override
        public int read(byte[] to, int offset, int length) throws IOException {
            return Run.current.streams.in.read(to, offset, length);
        }
    }

    /** Keeps `new FileOutputStream(FileDescriptor.out)` in order with the rest of the output. */
    public static class FileOutputStream extends java.io.FileOutputStream {
        private final java.io.OutputStream target;

        public FileOutputStream(FileDescriptor descriptor) {
            super(new FileDescriptor());
            target = descriptor == FileDescriptor.err ? Run.current.streams.err : Run.current.streams.out;
        }

        @Override public void write(int b) throws IOException { target.write(b); }
        @Override public void write(byte[] from) throws IOException { target.write(from); }
        @Override public void write(byte[] from, int at, int length) throws IOException { target.write(from, at, length); }
    }

    /** The superclass given to a class whose instances a check wants to see. */
    public static class Watched {
        public Watched() {
            Run.current.instances.add(this);
        }
    }
}
