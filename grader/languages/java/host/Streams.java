package gradewright;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** One run's standard streams. */
final class Streams {
    final InputStream in = new Input();
    final OutputStream out = new Output(false);
    final OutputStream err = new Output(true);

    private final Run run;
    private final Wire wire;
    private long allowance;
    private JdkReplacements.Console console;
    private BufferedReader lines;

    Streams(Run run, Wire wire, long allowance) {
        this.run = run;
        this.wire = wire;
        this.allowance = allowance;
    }

    void install() {
        System.setIn(in);
        // A PrintStream hands on each print at once, and what lies below these has nothing to flush.
        System.setOut(new PrintStream(out, false, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(err, false, StandardCharsets.UTF_8));
    }

    synchronized JdkReplacements.Console console() {
        if (console == null) {
            console = new JdkReplacements.Console();
        }
        return console;
    }

    /** Returns the reader of `IO.readln`: System.in, as it is at the first call. */
    synchronized BufferedReader lines() {
        if (lines == null) {
            lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        }
        return lines;
    }

    PrintWriter unbufferedWriter() {
        return new PrintWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8) {
            @Override
            public void write(String text, int offset, int length) throws IOException {
                super.write(text, offset, length);
                flush();
            }
        }, true);
    }

    /** Sends text that is not standard output: a log record, or standard error. */
    void sendText(String kind, String text) {
        int allowed = spend(text.length() + 1);
        if (kind.equals("log")) {
            run.traceText(kind, text.concat("\n"));
        }
        wire.send(kind, text.substring(0, Math.min(allowed, text.length())));
        stopIfSpent();
    }

    private synchronized int spend(int length) {
        run.ensureLive();
        int allowed = (int) Math.max(0, Math.min(length, allowance));
        allowance -= length;
        return allowed;
    }

    private void stopIfSpent() {
        if (allowance < 0) {
            throw run.reportLimit("output_kb");
        }
    }

    private final class Output extends OutputStream {
        private final boolean isError;

        Output(boolean isError) {
            this.isError = isError;
        }

        @Override
        public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            if (isError) {
                sendText("stderr", new String(bytes, offset, length, StandardCharsets.UTF_8));
            } else {
                wire.print(bytes, offset, spend(length));
                if (run.tracer != null) {
                    run.traceText("output", new String(bytes, offset, length, StandardCharsets.UTF_8));
                }
                stopIfSpent();
            }
        }
    }

    /** Standard input. Like a terminal it gives one line at a time, so a second Scanner finds the next one. */
    final class Input extends InputStream {
        private static final int LONGEST_PLAIN_LINE = 500;
        /** The most calls of `available` in a row. A program that makes more is waiting for input. */
        private static final int MOST_POLLS = 20;

        private byte[] line = new byte[0];
        private int at;
        private int polls;
        private boolean ended;
        private boolean closed;

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] to, int offset, int length) throws IOException {
            if (closed) {
                throw new IOException("Stream closed");
            }
            if (length > 0 && !awaitLine()) {
                return -1;
            }
            int count = Math.min(length, line.length - at);
            System.arraycopy(line, at, to, offset, count);
            at += count;
            return count;
        }

        /** Takes the rest of the line, with its end, if it is short and printable ASCII. Otherwise returns null. */
        byte[] plainLine() {
            if (closed || !awaitLine() || line.length - at > LONGEST_PLAIN_LINE) {
                return null;
            }
            for (int i = at; i < line.length - 1; i++) {
                if (line[i] < ' ') {
                    return null;
                }
            }
            byte[] plain = at == 0 ? line : Arrays.copyOfRange(line, at, line.length);
            at = line.length;
            return plain;
        }

        private boolean awaitLine() {
            if (at == line.length && !ended) {
                byte[] typed = run.awaitInput();
                ended = typed == null;
                line = ended ? new byte[0] : typed;
                at = polls = 0;
            }
            return !ended;
        }

        @Override
        public int available() {
            if (at == line.length && !closed && ++polls > MOST_POLLS) {
                awaitLine();
            }
            return line.length - at;
        }

        @Override
        public void close() {
            closed = true;
        }

        @Override
        public String toString() {
            return HideHostNames.text(super.toString());
        }
    }
}
