package gradewright;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A reader and writer of JSON. The JDK has no reader of its own, and a library would slow every start. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Object parse(String text) {
        return new Json(text).value();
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
        StringBuilder out = new StringBuilder();
        write(value, out);
        return out.toString();
    }

    private static void write(Object value, StringBuilder out) {
        if (value instanceof String string) {
            quote(string, out);
        } else if (value instanceof List<?> items) {
            out.append('[');
            for (int i = 0; i < items.size(); i++) {
                write(items.get(i), out.append(i == 0 ? "" : ","));
            }
            out.append(']');
        } else if (value instanceof Map<?, ?> entries) {
            String separator = "";
            out.append('{');
            for (Map.Entry<?, ?> entry : entries.entrySet()) {
                quote((String) entry.getKey(), out.append(separator));
                write(entry.getValue(), out.append(':'));
                separator = ",";
            }
            out.append('}');
        } else {
            out.append(value);
        }
    }

    private static void quote(String string, StringBuilder out) {
        out.append('"');
        // The round trip replaces half of a surrogate pair, which JSON cannot carry.
        for (char c : new String(string.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).toCharArray()) {
            if (c == '"' || c == '\\') {
                out.append('\\').append(c);
            } else if (c < ' ' || c > '~') {
                out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }

    /** Reads one value. The grader writes no white space between tokens. */
    private Object value() {
        char first = text.charAt(at);
        if (first == '"') {
            return string();
        }
        if (first == '[') {
            List<Object> items = new ArrayList<>();
            while (hasMore(']')) {
                items.add(value());
            }
            return items;
        }
        if (first == '{') {
            Map<String, Object> entries = new LinkedHashMap<>();
            while (hasMore('}')) {
                String key = string();
                at++;
                entries.put(key, value());
            }
            return entries;
        }
        return word();
    }

    /** Steps over an opening bracket, a comma or the closing bracket. */
    private boolean hasMore(char closer) {
        if (text.charAt(at++) == closer) {
            return false;
        }
        if (text.charAt(at) == closer) {
            at++;
            return false;
        }
        return true;
    }

    private Object word() {
        int start = at;
        while (at < text.length() && ",]}".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        if (word.equals("null")) {
            return null;
        }
        if (word.equals("true") || word.equals("false")) {
            return word.equals("true");
        }
        if (word.contains(".") || word.contains("e") || word.contains("N") || word.contains("I")) {
            return Double.valueOf(word);
        }
        try {
            return Long.valueOf(word);
        } catch (NumberFormatException tooLong) {
            return new BigInteger(word);
        }
    }

    private String string() {
        String plain = text.substring(++at, text.indexOf('"', at));
        if (plain.indexOf('\\') < 0) {
            at += plain.length() + 1;
            return plain;
        }
        StringBuilder out = new StringBuilder();
        for (char c = text.charAt(at++); c != '"'; c = text.charAt(at++)) {
            if (c != '\\') {
                out.append(c);
            } else if (text.charAt(at) == 'u') {
                out.append((char) Integer.parseInt(text, at + 1, at + 5, 16));
                at += 5;
            } else {
                out.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++))));
            }
        }
        return out.toString();
    }
}
