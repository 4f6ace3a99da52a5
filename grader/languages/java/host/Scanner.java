package gradewright;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.CharBuffer;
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
    private String unread = "";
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

    @Override public boolean hasNext() { return token() != null || real().hasNext(); }
    public boolean hasNextDouble() { return real().hasNextDouble(); }
    public double nextDouble() { return real().nextDouble(); }
    @Override public void remove() { real().remove(); }
    @Override public String toString() { return real().toString(); }

    @Override
    public String next() {
        String token = token();
        return token == null ? real().next() : takeWord(token);
    }

    public boolean hasNextInt() {
        if (!isWhole(token())) {
            return real().hasNextInt();
        }
        sawLine = false;
        sawNumber = true;
        return true;
    }

    public int nextInt() {
        String token = token();
        return isWhole(token) ? Integer.parseInt(takeWord(token)) : real().nextInt();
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
        int end = unread.indexOf('\n');
        return take(unread.substring(0, end), end + 1);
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
        return real == null && !closed && (!unread.isEmpty() || readLine());
    }

    private boolean readLine() {
        String line = keyboard.plainLine();
        if (line != null) {
            unread = unread.concat(line);
        }
        return line != null;
    }

    /** The next word, which stays unread. Null if that is for the real Scanner to say. */
    private String token() {
        if (!holdsLine()) {
            return null;
        }
        int start = 0;
        while (unread.charAt(start) <= ' ') {
            if (++start == unread.length() && !readLine()) {
                return null;
            }
        }
        int end = start;
        while (unread.charAt(end) > ' ') {
            end++;
        }
        return unread.substring(start, end);
    }

    private String takeWord(String word) {
        return take(word, unread.indexOf(word) + word.length());
    }

    private String take(String text, int end) {
        unread = unread.substring(end);
        sawLine = sawNumber = false;
        return text;
    }

    private static boolean isWhole(String token) {
        if (token == null) {
            return false;
        }
        int first = token.charAt(0) == '-' ? 1 : 0;
        for (int at = first; at < token.length(); at++) {
            char digit = token.charAt(at);
            if (digit < '0' || digit > '9') {
                return false;
            }
        }
        return token.length() > first && token.length() - first <= DIGITS_THAT_FIT;
    }

    private java.util.Scanner real() {
        if (real == null) {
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
