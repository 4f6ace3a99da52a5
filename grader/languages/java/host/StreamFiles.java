package gradewright;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The ways to open a file, for a program that names /dev/stdin, /dev/stdout or /dev/stderr. Others open as usual. */
public final class StreamFiles {
    private StreamFiles() {}

    private static boolean isInput(Object file) {
        return file.toString().equals("/dev/stdin");
    }

    public static FileDescriptor toRead(Object file) throws IOException {
        return isInput(file) ? FileDescriptor.in : new java.io.FileInputStream(file.toString()).getFD();
    }

    public static FileDescriptor toWrite(Object file, boolean appends) throws IOException {
        return switch (file.toString()) {
            case "/dev/stdout" -> FileDescriptor.out;
            case "/dev/stderr" -> FileDescriptor.err;
            default -> new java.io.FileOutputStream(file.toString(), appends).getFD();
        };
    }

    public static FileDescriptor toWrite(Object file) throws IOException { return toWrite(file, false); }

    public static InputStream input(Object file) throws IOException {
        return new DescriptorStreams.FileInputStream(toRead(file));
    }

    public static OutputStream output(Object file) throws IOException {
        return new DescriptorStreams.FileOutputStream(toWrite(file));
    }

    public static byte[] readAllBytes(Path file) throws IOException {
        return isInput(file) ? input(file).readAllBytes() : Files.readAllBytes(file);
    }

    public static String readString(Path file) throws IOException {
        return isInput(file) ? new String(readAllBytes(file), StandardCharsets.UTF_8) : Files.readString(file);
    }

    public static BufferedReader newBufferedReader(Path file) throws IOException {
        return isInput(file)
                ? new BufferedReader(new InputStreamReader(input(file), StandardCharsets.UTF_8))
                : Files.newBufferedReader(file);
    }

    public static Stream<String> lines(Path file) throws IOException {
        return isInput(file) ? newBufferedReader(file).lines() : Files.lines(file);
    }

    public static List<String> readAllLines(Path file) throws IOException {
        return isInput(file) ? new ArrayList<>(lines(file).toList()) : Files.readAllLines(file);
    }
}
