package gradewright;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** The channel to the grader: printed bytes as they are, and between them frames that start with a NUL. */
final class Wire {
    /** An empty frame. */
    private static final byte[] PRINTED_NUL = {0, '\n'};

    private final FileInputStream in = new FileInputStream(FileDescriptor.in);
    private final FileOutputStream out = new FileOutputStream(FileDescriptor.out);
    private final byte[] buffer = new byte[4000];
    private int used;
    private byte[] incoming = new byte[8000];
    private int taken;
    private int filled;
    private volatile boolean listening;
    private volatile int received;

    boolean isListening() {
        return listening;
    }

    /** How many requests have come. */
    int received() {
        return received;
    }

    /** Returns the next request. The end of input ends the process, since the grader is then gone. */
    List<Object> receive() {
        listening = true;
        flush();
        try {
            for (int length = 0; taken + length < filled || fill(); length++) {
                if (incoming[taken + length] == '\n') {
                    int start = taken;
                    taken += length + 1;
                    List<Object> request = Json.list(Json.parse(incoming, start));
                    received++;
                    listening = false;
                    return request;
                }
            }
        } catch (IOException closed) {
            // A closed terminal reads as an error rather than as an end.
        }
        throw quit();
    }

    private boolean fill() throws IOException {
        filled -= taken;
        System.arraycopy(incoming, taken, incoming, 0, filled);
        taken = 0;
        if (filled == incoming.length) {
            incoming = Arrays.copyOf(incoming, 2 * filled);
        }
        int count = in.read(incoming, filled, incoming.length - filled);
        filled += Math.max(count, 0);
        return count > 0;
    }

    static byte[] frame(Object... parts) {
        return Json.frame(parts);
    }

    void send(Object... parts) {
        send(frame(parts));
    }

    synchronized void send(byte[] frame) {
        put(frame, 0, frame.length);
    }

    synchronized void print(byte[] bytes, int offset, int length) {
        int from = offset;
        for (int at = offset; at < offset + length; at++) {
            if (bytes[at] == 0) {
                put(bytes, from, at - from);
                send(PRINTED_NUL);
                from = at + 1;
            }
        }
        put(bytes, from, offset + length - from);
    }

    private void put(byte[] bytes, int offset, int length) {
        for (int end = offset + length; offset < end; ) {
            if (used == buffer.length) {
                flush();
            }
            int count = Math.min(end - offset, buffer.length - used);
            System.arraycopy(bytes, offset, buffer, used, count);
            used += count;
            offset += count;
        }
    }

    synchronized void flush() {
        try {
            if (used > 0) {
                out.write(buffer, 0, used);
                used = 0;
            }
        } catch (IOException closed) {
            throw quit();
        }
    }

    static Error quit() {
        Runtime.getRuntime().halt(0);
        return new AssertionError();
    }
}
