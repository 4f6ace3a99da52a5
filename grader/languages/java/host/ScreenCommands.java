package gradewright;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Replacements for the methods that start a process. A command that only sets up the screen does nothing. */
public final class ScreenCommands {
    private static final String FOLDER = "(\\S*[/\\\\])?";
    private static final Pattern SHELL = Pattern.compile(
            "^" + FOLDER + "(cmd|powershell|pwsh|sh|bash|zsh|env)(\\.exe)?( +[-/]\\w+)* +");
    private static final Pattern HARMLESS = Pattern.compile(FOLDER
            + "((cls|clear|clear-host|reset|tput|color|title|chcp|mode|pause)(\\.exe|\\.com)?( .*)?"
            + "|(printf|echo) .*(\033|\\\\033|\\\\e|\\\\x1b).*)");

    private ScreenCommands() {}

    public static Process start(ProcessBuilder builder) throws IOException {
        return isHarmless(builder.command()) ? new FinishedProcess() : builder.start();
    }

    public static Process exec(Runtime runtime, String line) throws IOException { return exec(runtime, line, null); }
    public static Process exec(Runtime runtime, String[] words) throws IOException {
        return exec(runtime, words, null);
    }

    public static Process exec(Runtime runtime, String line, String[] variables) throws IOException {
        return exec(runtime, line, variables, null);
    }

    public static Process exec(Runtime runtime, String[] words, String[] variables) throws IOException {
        return exec(runtime, words, variables, null);
    }

    public static Process exec(Runtime runtime, String line, String[] variables, File folder) throws IOException {
        return isHarmless(List.of(line)) ? new FinishedProcess() : runtime.exec(line, variables, folder);
    }

    public static Process exec(Runtime runtime, String[] words, String[] variables, File folder) throws IOException {
        return isHarmless(List.of(words)) ? new FinishedProcess() : runtime.exec(words, variables, folder);
    }

    private static boolean isHarmless(List<String> words) {
        String line = String.join(" ", words).toLowerCase(Locale.ROOT).replaceAll("[\"']", "").strip();
        for (String command : SHELL.matcher(line).replaceFirst("").split("[&|;]+")) {
            if (!HARMLESS.matcher(command.strip()).matches()) {
                return false;
            }
        }
        return true;
    }

    public static final class Dialogs {
        /** The most dialogs with no input between them. A program that opens more has no other way to go on. */
        private static final int MOST_IN_A_ROW = 200;

        /** Throws what Swing would, without its search for fonts, of which the sandbox has none. */
        public static void refuse() {
            RuntimeException refusal = new java.awt.HeadlessException();
            if (++Run.current.dialogsSinceInput > MOST_IN_A_ROW) {
                throw Run.current.crash(refusal);
            }
            throw refusal;
        }
    }

    private static final class FinishedProcess extends Process {
        @Override public OutputStream getOutputStream() { return OutputStream.nullOutputStream(); }
        @Override public InputStream getInputStream() { return InputStream.nullInputStream(); }
        @Override public InputStream getErrorStream() { return InputStream.nullInputStream(); }
        @Override public int waitFor() { return 0; }
        @Override public int exitValue() { return 0; }
        @Override public void destroy() {}
        @Override public String toString() { return "Process[exitValue=0]"; }
    }
}
