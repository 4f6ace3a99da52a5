package gradewright;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** The channel to the grader: printed bytes as they are, and between them frames that start with a NUL. */
final class Wire {
    private final BufferedReader in =
            new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8));
    private final FileOutputStream out = new FileOutputStream(FileDescriptor.out);
    private final byte[] buffer = new byte[4000];
    private int used;

    /** With the grader gone there is nobody to work for, so the end of input ends the process. */
    List<Object> receive() {
        flush();
        try {
            String line = in.readLine();
            if (line != null) {
                return Json.list(Json.parse(line));
            }
        } catch (IOException closed) {
            // A closed terminal reads as an error rather than as an end.
        }
        throw quit();
    }

    static byte[] frame(Object... parts) {
        return ("\0" + Json.write(Arrays.asList(parts)) + "\n").getBytes(StandardCharsets.ISO_8859_1);
    }

    void send(Object... parts) {
        send(frame(parts));
    }

    synchronized void send(byte[] frame) {
        for (byte b : frame) {
            put(b);
        }
    }

    synchronized void print(byte[] bytes, int offset, int length) {
        for (int i = offset; i < offset + length; i++) {
            put(bytes[i]);
            if (bytes[i] == 0) {
                put((byte) '\n'); // An empty frame stands for a printed NUL.
            }
        }
    }

    private void put(byte b) {
        if (used == buffer.length) {
            flush();
        }
        buffer[used++] = b;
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
