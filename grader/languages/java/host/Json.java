package gradewright;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A reader and writer of JSON. The JDK has no reader of its own, and a library would slow every start. It works on
 * arrays, since in a young JVM one call of `charAt` or `append` costs as much as a loop over a whole line.
 */
final class Json {
    private static final int LONGEST_ESCAPE = 6;
    private static final int LONGEST_NUMBER = 20;

    private byte[] bytes;
    private int at;

    private Json(byte[] bytes, int at) {
        this.bytes = bytes;
        this.at = at;
    }

    /** Reads the list or the map that begins at `start`. */
    static Object parse(byte[] utf8, int start) {
        return new Json(utf8, start).value();
    }

    static Object parse(String text) {
        return parse(text.getBytes(StandardCharsets.UTF_8), 0);
    }

    @SuppressWarnings("unchecked")
    static List<Object> list(Object value) {
        return (List<Object>) value;
    }

    @SuppressWarnings("unchecked")
    static Map<String, Object> map(Object value) {
        return (Map<String, Object>) value;
    }

    static String write(Object value) {
        Json out = new Json(new byte[64], 0);
        out.put(value, ' ');
        return new String(out.bytes, 0, out.at - 1, StandardCharsets.ISO_8859_1);
    }

    /** Returns a NUL, the list of these parts, and a newline. */
    static byte[] frame(Object[] parts) {
        Json out = new Json(new byte[64], 1);
        out.put(parts, '\n');
        return Arrays.copyOf(out.bytes, out.at);
    }

    /** Writes a value, and then the character that follows it. */
    private void put(Object value, char next) {
        if (bytes.length - at < LONGEST_NUMBER + 2) {
            grow(0);
        }
        if (value instanceof String string) {
            putText(string.toCharArray());
        } else if (value instanceof Integer || value instanceof Long) {
            putWhole(((Number) value).longValue());
        } else if (value instanceof List || value instanceof Object[]) {
            Object[] items = value instanceof List<?> list ? list.toArray() : (Object[]) value;
            bytes[at++] = '[';
            for (Object item : items) {
                put(item, ',');
            }
            bytes[items.length == 0 ? at++ : at - 1] = ']';
        } else if (value instanceof Map<?, ?> entries) {
            int first = ++at;
            bytes[first - 1] = '{';
            for (Map.Entry<?, ?> entry : entries.entrySet()) {
                put(entry.getKey(), ':');
                put(entry.getValue(), ',');
            }
            bytes[at == first ? at++ : at - 1] = '}';
        } else {
            putWord(String.valueOf(value));
        }
        if (at == bytes.length) {
            grow(0);
        }
        bytes[at++] = (byte) next;
    }

    private void grow(int more) {
        bytes = Arrays.copyOf(bytes, 2 * bytes.length + more);
    }

    private void putWord(String word) {
        char[] letters = word.toCharArray();
        if (bytes.length - at < letters.length) {
            grow(letters.length);
        }
        for (char letter : letters) {
            bytes[at++] = (byte) letter;
        }
    }

    private void putWhole(long number) {
        if (number < 0) {
            putWord(Long.toString(number));
            return;
        }
        for (long left = number; left > 9; left /= 10) {
            at++;
        }
        int digit = at++;
        do {
            bytes[digit--] = (byte) ('0' + number % 10);
        } while ((number /= 10) > 0);
    }

    private void putText(char[] text) {
        bytes[at++] = '"';
        for (int i = 0; i < text.length; i++) {
            char c = text[i];
            if (bytes.length - at <= LONGEST_ESCAPE) {
                grow(text.length - i);
            }
            if (c == '"' || c == '\\') {
                bytes[at++] = '\\';
                bytes[at++] = (byte) c;
            } else if (c >= ' ' && c <= '~') {
                bytes[at++] = (byte) c;
            } else if (c >= Character.MIN_SURROGATE && isHalfOfNoPair(text, i)) {
                bytes[at++] = '?'; // JSON cannot carry it.
            } else {
                bytes[at++] = '\\';
                bytes[at++] = 'u';
                for (int shift = 12; shift >= 0; shift -= 4) {
                    int digit = c >> shift & 15;
                    bytes[at++] = (byte) (digit < 10 ? '0' + digit : 'a' + digit - 10);
                }
            }
        }
        bytes[at++] = '"';
    }

    private static boolean isHalfOfNoPair(char[] text, int i) {
        return Character.isHighSurrogate(text[i]) ? i + 1 == text.length || !Character.isLowSurrogate(text[i + 1])
                : Character.isLowSurrogate(text[i]) && (i == 0 || !Character.isHighSurrogate(text[i - 1]));
    }

    /** Reads one value. The grader writes no white space between tokens. */
    private Object value() {
        byte first = bytes[at];
        if (first == '"') {
            return string();
        }
        if (first == '[') {
            List<Object> items = new ArrayList<>(8);
            for (at += bytes[at + 1] == ']' ? 1 : 0; bytes[at++] != ']'; ) {
                items.add(value());
            }
            return items;
        }
        if (first == '{') {
            Map<String, Object> entries = new LinkedHashMap<>();
            for (at += bytes[at + 1] == '}' ? 1 : 0; bytes[at++] != '}'; ) {
                String key = string();
                at++;
                entries.put(key, value());
            }
            return entries;
        }
        return word();
    }

    private Object word() {
        int start = at;
        boolean isWhole = true;
        long size = 0;
        for (byte c = bytes[at]; c != ',' && c != ']' && c != '}'; c = bytes[++at]) {
            if (c >= '0' && c <= '9') {
                size = size < 0 || size > Long.MAX_VALUE / 10 ? -1 : 10 * size + c - '0'; // Below 0 once too large.
            } else {
                isWhole &= c == '-';
            }
        }
        byte first = bytes[start];
        if (first == 'n' || first == 't' || first == 'f') {
            return first == 'n' ? null : first == 't' ? Boolean.TRUE : Boolean.FALSE;
        }
        if (isWhole && size >= 0) {
            return first == '-' ? -size : size;
        }
        String word = new String(bytes, start, at - start, StandardCharsets.ISO_8859_1);
        if (!isWhole) {
            return Double.valueOf(word);
        }
        BigInteger whole = new BigInteger(word);
        return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : whole;
    }

    private String string() {
        String plain = upToQuoteOrEscape(at + 1);
        if (bytes[at] == '"') {
            at++;
            return plain;
        }
        StringBuilder text = new StringBuilder(plain);
        while (bytes[at++] == '\\') {
            if (bytes[at] == 'u') {
                text.append((char) Integer.parseInt(new String(bytes, at + 1, 4, StandardCharsets.ISO_8859_1), 16));
                text.append(upToQuoteOrEscape(at + 5));
            } else {
                text.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(bytes[at])));
                text.append(upToQuoteOrEscape(at + 1));
            }
        }
        return text.toString();
    }

    @SuppressWarnings("deprecation") // It is right for ASCII, and makes the fewest calls.
    private String upToQuoteOrEscape(int start) {
        byte[] utf8 = bytes;
        int end = start;
        int bits = 0;
        for (byte c; (c = utf8[end]) != '"' && c != '\\'; end++) {
            bits |= c;
        }
        at = end;
        return bits < 0 ? new String(utf8, start, end - start, StandardCharsets.UTF_8)
                : new String(utf8, 0, start, end - start);
    }
}
