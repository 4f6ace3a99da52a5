package gradewright;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/**
 * A quick replacement for Scanner, whose locale data and regular expressions cost more than the rest of a game.
 * It answers only what is beyond doubt: words, lines and short whole numbers of plain ASCII from the keyboard.
 * At anything else it hands what it has read to a real Scanner, which answers from then on.
 */
public final class Scanner implements Iterator<String>, Closeable {
    private static final int DIGITS_THAT_FIT = 9;
    private static final String METHODS = " <init>(Ljava/io/InputStream;) close() hasNext() next()"
            + " hasNextInt() nextInt() hasNextLine() nextLine() hasNextDouble() nextDouble() ";

    private Streams.Input keyboard;
    private java.util.Scanner real;
    /** Whole lines, which are unread from `at` on. */
    private byte[] lines = {};
    private int at;
    private int wordStart;
    private int wordEnd;
    private int number;
    private boolean closed;
    /** Whether it has looked ahead at a line. The real one gives that line even after it is closed. */
    private boolean sawLine;
    private boolean sawNumber;

    public Scanner(InputStream source) {
        if (source instanceof Streams.Input typed && Locale.getDefault(Locale.Category.FORMAT) == Locale.US) {
            keyboard = typed;
        } else {
            real = new java.util.Scanner(source);
        }
    }

    /** Whether this class has every method of the JDK's Scanner that is among these calls. */
    static boolean answers(List<ClassFile.Call> calls) {
        for (ClassFile.Call call : calls) {
            if (call.owner().equals("java/util/Scanner")
                    && !METHODS.contains(" " + call.name() + "(" + call.parameters() + ") ")) {
                return false;
            }
        }
        return true;
    }

    @Override public boolean hasNext() { return findsWord() || real().hasNext(); }
    public boolean hasNextDouble() { return real().hasNextDouble(); }
    public double nextDouble() { return real().nextDouble(); }
    @Override public void remove() { real().remove(); }
    @Override public String toString() { return real().toString(); }

    @Override
    public String next() {
        return findsWord() ? take(wordStart, wordEnd, wordEnd) : real().next();
    }

    public boolean hasNextInt() {
        if (!findsNumber()) {
            return real().hasNextInt();
        }
        sawLine = false;
        sawNumber = true;
        return true;
    }

    public int nextInt() {
        if (!findsNumber()) {
            return real().nextInt();
        }
        at = wordEnd;
        sawLine = sawNumber = false;
        return number;
    }

    public boolean hasNextLine() {
        if (!holdsLine()) {
            return real().hasNextLine();
        }
        sawLine = true;
        sawNumber = false;
        return true;
    }

    public String nextLine() {
        if (!holdsLine()) {
            return real().nextLine();
        }
        int end = at;
        while (lines[end] != '\n') {
            end++;
        }
        return take(at, end, end + 1);
    }

    @Override
    public void close() {
        if (real != null) {
            real.close();
        } else {
            closed = true;
            keyboard.close();
        }
    }

    private boolean holdsLine() {
        return real == null && !closed && (at < lines.length || readLine());
    }

    private boolean readLine() {
        byte[] line = keyboard.plainLine();
        if (line == null) {
            return false;
        }
        int kept = lines.length - at;
        byte[] joined = new byte[kept + line.length];
        for (int i = 0; i < joined.length; i++) {
            joined[i] = i < kept ? lines[at + i] : line[i - kept];
        }
        lines = joined;
        at = 0;
        return true;
    }

    /** Finds the next word, which stays unread. False if that is for the real Scanner to say. */
    private boolean findsWord() {
        if (!holdsLine()) {
            return false;
        }
        int blanks = 0;
        while (lines[at + blanks] <= ' ') {
            if (at + ++blanks == lines.length && !readLine()) {
                return false;
            }
        }
        wordStart = wordEnd = at + blanks;
        while (lines[wordEnd] > ' ') {
            wordEnd++;
        }
        return true;
    }

    private boolean findsNumber() {
        if (!findsWord()) {
            return false;
        }
        int first = lines[wordStart] == '-' ? wordStart + 1 : wordStart;
        int size = 0;
        for (int digit = first; digit < wordEnd; digit++) {
            if (lines[digit] < '0' || lines[digit] > '9') {
                return false;
            }
            size = 10 * size + lines[digit] - '0';
        }
        number = first == wordStart ? size : -size;
        return first < wordEnd && wordEnd - first <= DIGITS_THAT_FIT;
    }

    private String take(int start, int end, int next) {
        at = next;
        sawLine = sawNumber = false;
        return new String(lines, start, end - start, StandardCharsets.ISO_8859_1);
    }

    private java.util.Scanner real() {
        if (real == null) {
            String unread = new String(lines, at, lines.length - at, StandardCharsets.ISO_8859_1);
            real = new java.util.Scanner(new RemainingInput(unread, keyboard)).useLocale(Locale.US);
            if (sawLine) {
                real.hasNextLine();
            } else if (sawNumber) {
                real.hasNextInt();
            }
            if (closed) {
                real.close();
            }
        }
        return real;
    }

    /** The input of the real Scanner: what was read and not used, and then the keyboard. */
    private static final class RemainingInput implements Readable, Closeable {
        private final CharBuffer first;
        private final InputStreamReader rest;

        RemainingInput(String first, InputStream rest) {
            this.first = CharBuffer.wrap(first);
            this.rest = new InputStreamReader(rest);
        }

        @Override
        public int read(CharBuffer to) throws IOException {
            return (first.hasRemaining() ? first : rest).read(to);
        }
        @Override public void close() throws IOException { rest.close(); }
    }
}
