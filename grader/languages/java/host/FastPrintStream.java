package gradewright;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** The quick host's System.out. It skips PrintStream's three layers of buffers, which are slow in a young JVM. */
final class FastPrintStream extends PrintStream {
    /** Whether a print has ended in half a character, which must wait in the JDK's encoder for the rest. */
    private boolean splitsCharacters;

    FastPrintStream(OutputStream out) {
        super(out, true, StandardCharsets.UTF_8);
    }

    @Override public void print(char value) { print(String.valueOf(value)); }
    @Override public void print(char[] value) { print(new String(value)); }
    @Override public void print(Object value) { print(String.valueOf(value)); }
    @Override public void println(String text) { print(String.valueOf(text).concat("\n")); }
    @Override public String toString() { return HideHostNames.text(super.toString()); }

    @Override
    public synchronized void print(String value) {
        String text = value == null ? "null" : value;
        splitsCharacters |= !text.isEmpty() && Character.isHighSurrogate(text.charAt(text.length() - 1));
        if (splitsCharacters) {
            super.print(text);
        } else {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            write(bytes, 0, bytes.length);
        }
    }
}
