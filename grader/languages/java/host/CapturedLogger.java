package gradewright;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/**
 * The only kind of logger that student code gets. It lives for one run, so handlers never pile up. The grader hears
 * every record, in place of the JDK's ConsoleHandler. Any other handler gets what it would get in plain Java.
 */
public final class CapturedLogger extends Logger {
    private static final Map<String, CapturedLogger> BY_NAME = new HashMap<>();
    private static Run owner;

    private CapturedLogger(String name) {
        super(name, null);
        if ("".equals(name)) {
            setLevel(Level.INFO);
            addHandler(new ConsoleHandler());
        }
    }

    private static synchronized Logger named(String name) {
        if (owner != Run.current) {
            owner = Run.current;
            BY_NAME.clear();
        }
        if (!BY_NAME.containsKey(name)) {
            BY_NAME.put(name, new CapturedLogger(name));
        }
        return BY_NAME.get(name);
    }

    /** Replacements for Logger's static methods. */
    public static final class Source {
        public static Logger getLogger(String name) { return named(Objects.requireNonNull(name)); }
        public static Logger getGlobal() { return named(GLOBAL_LOGGER_NAME); }
        public static Logger getAnonymousLogger() { return new CapturedLogger(null); }
    }

    @Override
    public void addHandler(Handler handler) {
        super.addHandler(handler);
        if (handler.getClass() != ConsoleHandler.class) {
            Run.current.shutdown.atEnd(handler::close);
        }
    }

    @Override
    public Logger getParent() {
        String name = getName() == null ? "." : getName();
        synchronized (CapturedLogger.class) {
            for (int dot = name.lastIndexOf('.'); dot > 0; dot = name.lastIndexOf('.', dot - 1)) {
                if (BY_NAME.containsKey(name.substring(0, dot))) {
                    return BY_NAME.get(name.substring(0, dot));
                }
            }
        }
        return name.isEmpty() ? null : named("");
    }

    @Override
    public boolean isLoggable(Level level) {
        return getLevel() != Level.OFF;
    }

    @Override
    public void log(LogRecord record) {
        if (!isLoggable(record.getLevel())) {
            return;
        }
        Run.current.streams.sendText("log", String.valueOf(new SimpleFormatter().formatMessage(record)));
        if (record.getLevel().intValue() < threshold() || getFilter() != null && !getFilter().isLoggable(record)) {
            return;
        }
        for (Logger logger = this; logger != null; logger = logger.getUseParentHandlers() ? logger.getParent() : null) {
            for (Handler handler : logger.getHandlers()) {
                if (handler.getClass() != ConsoleHandler.class) {
                    record.setInstant(Instant.ofEpochSecond(0, RedirectedTimeCalls.nanoTime()));
                    HideHostNames.cleanStackTrace(record.getThrown());
                    handler.publish(record);
                }
            }
        }
    }

    private int threshold() {
        for (Logger logger = this; logger != null; logger = logger.getParent()) {
            if (logger.getLevel() != null) {
                return logger.getLevel().intValue();
            }
        }
        return Level.INFO.intValue();
    }

    @Override
    public String toString() {
        return HideHostNames.text(super.toString());
    }
}
