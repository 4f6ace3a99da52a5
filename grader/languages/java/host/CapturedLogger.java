package gradewright;

import java.util.HashMap;
import java.util.Map;
import java.util.logging.ConsoleHandler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** The only kind of logger that student code gets. It lives for one run, so handlers never pile up. */
public final class CapturedLogger extends Logger {
    private static final Map<String, CapturedLogger> BY_NAME = new HashMap<>();
    private static Run owner;

    private CapturedLogger(String name) {
        super(name, null);
        if (name.isEmpty()) {
            addHandler(new ConsoleHandler()); // Students reach for the root's first handler to set its level.
        }
    }

    public static synchronized Logger named(String name) {
        if (owner != Run.current) {
            owner = Run.current;
            BY_NAME.clear();
        }
        if (!BY_NAME.containsKey(name)) {
            BY_NAME.put(name, new CapturedLogger(name));
        }
        return BY_NAME.get(name);
    }

    public static Logger global() {
        return named(GLOBAL_LOGGER_NAME);
    }

    @Override
    public Logger getParent() {
        return getName().isEmpty() ? null : named("");
    }

    @Override
    public boolean isLoggable(Level level) {
        return getLevel() != Level.OFF;
    }

    @Override
    public void log(LogRecord record) {
        if (isLoggable(record.getLevel())) {
            Run.current.streams.aside("log", String.valueOf(new SimpleFormatter().formatMessage(record)));
        }
    }
}
