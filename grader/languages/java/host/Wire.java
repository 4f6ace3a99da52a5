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
        put(frame, 0, frame.length);
    }

    synchronized void print(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, StandardCharsets.ISO_8859_1);
        if (text.indexOf(0) < 0) {
            put(bytes, offset, length);
        } else {
            // An empty frame stands for a printed NUL.
            send(text.replace("\0", "\0\n").getBytes(StandardCharsets.ISO_8859_1));
        }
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
