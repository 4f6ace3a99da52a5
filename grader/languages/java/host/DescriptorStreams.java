package gradewright;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/**
 * The classes that a program gets when it opens a FileDescriptor. The real standard descriptors carry the grader's
 * requests, so these lead to the run's own streams. Any other descriptor works as usual.
 */
public final class DescriptorStreams {
    private DescriptorStreams() {}

    /** Returns a descriptor that is safe to close: one that leads nowhere in place of a standard one. */
    private static FileDescriptor unlessStandard(FileDescriptor given) {
        boolean isStandard = given == FileDescriptor.in || given == FileDescriptor.out || given == FileDescriptor.err;
        return isStandard ? new FileDescriptor() : given;
    }

    private static InputStream input(FileDescriptor given) {
        return given == FileDescriptor.in ? Run.current.streams.in : new java.io.FileInputStream(unlessStandard(given));
    }

    private static OutputStream output(FileDescriptor given) {
        if (given == FileDescriptor.out || given == FileDescriptor.err) {
            return given == FileDescriptor.out ? Run.current.streams.out : Run.current.streams.err;
        }
        return new java.io.FileOutputStream(unlessStandard(given));
    }

    public static class FileInputStream extends java.io.FileInputStream {
        private final InputStream source;

        public FileInputStream(FileDescriptor descriptor) {
            super(unlessStandard(descriptor));
            source = input(descriptor);
        }

        @Override public int read() throws IOException { return source.read(); }
        @Override public int read(byte[] to) throws IOException { return source.read(to); }
        @Override public int read(byte[] to, int at, int most) throws IOException { return source.read(to, at, most); }
        @Override public byte[] readAllBytes() throws IOException { return source.readAllBytes(); }
        @Override public byte[] readNBytes(int count) throws IOException { return source.readNBytes(count); }
        @Override public long transferTo(OutputStream to) throws IOException { return source.transferTo(to); }
        @Override public long skip(long count) throws IOException { return source.skip(count); }
        @Override public int available() throws IOException { return source.available(); }
        @Override public void close() throws IOException { source.close(); }

        @Override
        public FileChannel getChannel() {
            return source instanceof java.io.FileInputStream ? super.getChannel() : new TerminalChannel(source, null);
        }
    }

    public static class FileOutputStream extends java.io.FileOutputStream {
        private final OutputStream target;

        public FileOutputStream(FileDescriptor descriptor) {
            super(unlessStandard(descriptor));
            target = output(descriptor);
        }

        @Override public void write(int one) throws IOException { target.write(one); }
        @Override public void write(byte[] from) throws IOException { target.write(from); }
        @Override public void write(byte[] from, int at, int size) throws IOException { target.write(from, at, size); }

        @Override
        public FileChannel getChannel() {
            return target instanceof java.io.FileOutputStream ? super.getChannel() : new TerminalChannel(null, target);
        }
    }

    public static class FileReader extends java.io.FileReader {
        private final Reader source;

        public FileReader(FileDescriptor descriptor) {
            super(unlessStandard(descriptor));
            source = new InputStreamReader(input(descriptor));
        }

        @Override public int read() throws IOException { return source.read(); }
        @Override public int read(CharBuffer to) throws IOException { return source.read(to); }
        @Override public int read(char[] to, int at, int most) throws IOException { return source.read(to, at, most); }
        @Override public boolean ready() throws IOException { return source.ready(); }
        @Override public void close() throws IOException { source.close(); }
    }

    public static class FileWriter extends java.io.FileWriter {
        private final Writer target;

        public FileWriter(FileDescriptor descriptor) {
            super(unlessStandard(descriptor));
            target = new OutputStreamWriter(output(descriptor));
        }

        @Override public void write(int one) throws IOException { target.write(one); }
        @Override public void write(char[] from, int at, int size) throws IOException { target.write(from, at, size); }
        @Override public void write(String from, int at, int size) throws IOException { target.write(from, at, size); }
        @Override public void flush() throws IOException { target.flush(); }
        @Override public void close() throws IOException { target.close(); }
    }

    /** The channel of a standard stream. Like that of a terminal, it reads or writes in order, and cannot seek. */
    private static final class TerminalChannel extends FileChannel {
        private final InputStream source;
        private final OutputStream target;

        TerminalChannel(InputStream source, OutputStream target) {
            this.source = source;
            this.target = target;
        }

        @Override
        public int read(ByteBuffer to) throws IOException {
            if (source == null) {
                throw new NonReadableChannelException();
            }
            byte[] bytes = new byte[Math.min(to.remaining(), 1 << 16)];
            int count = source.read(bytes);
            to.put(bytes, 0, Math.max(count, 0));
            return count;
        }

        @Override
        public int write(ByteBuffer from) throws IOException {
            if (target == null) {
                throw new NonWritableChannelException();
            }
            byte[] bytes = new byte[from.remaining()];
            from.get(bytes);
            target.write(bytes);
            return bytes.length;
        }

        @Override
        public long read(ByteBuffer[] to, int first, int count) throws IOException {
            for (int at = first; at < first + count; at++) {
                if (to[at].hasRemaining()) {
                    return read(to[at]);
                }
            }
            return 0;
        }

        @Override
        public long write(ByteBuffer[] from, int first, int count) throws IOException {
            long written = 0;
            for (int at = first; at < first + count; at++) {
                written += write(from[at]);
            }
            return written;
        }

        private static IOException noSeek() {
            return new IOException("Illegal seek");
        }

        @Override public long size() { return 0; }
        @Override public void force(boolean metadata) {}
        @Override protected void implCloseChannel() {}
        @Override public long position() throws IOException { throw noSeek(); }
        @Override public FileChannel position(long at) throws IOException { throw noSeek(); }
        @Override public FileChannel truncate(long size) throws IOException { throw noSeek(); }
        @Override public int read(ByteBuffer to, long at) throws IOException { throw noSeek(); }
        @Override public int write(ByteBuffer from, long at) throws IOException { throw noSeek(); }
        @Override public long transferTo(long at, long size, WritableByteChannel to) { return 0; }
        @Override
        public long transferFrom(ReadableByteChannel from, long at, long size) throws IOException {
            throw noSeek();
        }
        @Override public MappedByteBuffer map(MapMode mode, long at, long size) throws IOException { throw noSeek(); }
        @Override public FileLock lock(long at, long size, boolean shared) throws IOException { throw noSeek(); }
        @Override public FileLock tryLock(long at, long size, boolean shared) throws IOException { throw noSeek(); }
    }
}
