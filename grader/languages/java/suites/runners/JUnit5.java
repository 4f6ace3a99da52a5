package gradewright;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;

/** A test's key is JUnit's own unique id. */
final class JUnit5 implements Suite.Framework, TestExecutionListener {
    private final List<TestIdentifier> open = new ArrayList<>();
    private Suite suite;

    @Override
    public void run(List<Class<?>> classes, List<Object> wanted, Suite suite) {
        this.suite = suite;
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .configurationParameter("junit.platform.discovery.listener.default", "logging")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        for (Object key : wanted == null ? List.of() : wanted) {
            if (((String) key).startsWith("[engine:")) {
                request.selectors(DiscoverySelectors.selectUniqueId((String) key));
            }
        }
        for (Class<?> type : classes) {
            if (wanted == null || type.getName().contains("GradewrightPlanted")) {
                request.selectors(DiscoverySelectors.selectClass(type));
            }
        }
        LauncherFactory.create().execute(request.build(), this);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        open.add(test);
        suite.begin(test.getUniqueId(), !test.isTest());
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        open.add(test);
        Map<String, Object> event = suite.ending(test.getUniqueId(), !test.isTest(), "skipped", null);
        event.put("reason", Suite.cut(reason));
        tell(test, event);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable thrown = result.getThrowable().orElse(null);
        String status = switch (result.getStatus().name()) {
            case "SUCCESSFUL" -> "passed";
            case "ABORTED" -> "skipped";
            default -> "failed";
        };
        Map<String, Object> event = suite.ending(test.getUniqueId(), !test.isTest(), status, thrown);
        if (thrown instanceof AssertionFailedError failed && failed.isExpectedDefined() && failed.isActualDefined()) {
            compare(failed, event);
        }
        tell(test, event);
    }

    /** Where the two read alike, only the framework's own message says how they differ. */
    private static void compare(AssertionFailedError failed, Map<String, Object> event) {
        String expected = Suite.cut(failed.getExpected().getStringRepresentation());
        String actual = Suite.cut(failed.getActual().getStringRepresentation());
        String message = Suite.cut(failed.getMessage());
        boolean plain = message.matches("(?s)(.* ==> )?expected: <.*> but was: <.*");
        if (plain && !expected.equals(actual)) {
            event.put("compared", List.of(expected, actual));
            event.put("texts", failed.getExpected().getType() == String.class && failed.getActual().getType() == String.class);
            event.put("reason", message.substring(0, Math.max(0, message.indexOf(" ==> expected: <"))));
        }
    }

    /** The name is `Outer::Nested::method[case]`, and the title is the display name, where the author gave one. */
    private void tell(TestIdentifier test, Map<String, Object> event) {
        String name = "";
        String title = "";
        for (TestIdentifier one : open) {
            if (name.isEmpty() && one.getSource().orElse(null) instanceof MethodSource method) {
                String type = method.getClassName();
                name = type.substring(type.lastIndexOf('.') + 1).replace("$", "::") + "::" + method.getMethodName();
                title = one.getDisplayName().startsWith(method.getMethodName() + "(") ? "" : one.getDisplayName();
                event.put("origin", type);
            } else if (!name.isEmpty()) {
                name += "[" + one.getDisplayName().replaceFirst("^\\[\\d+] (?=.)", "") + "]";
            }
        }
        open.remove(test);
        event.put("name", Suite.cut(name.isEmpty() ? test.getDisplayName() : name));
        event.put("title", Suite.cut(title));
        suite.tell(event);
    }
}
