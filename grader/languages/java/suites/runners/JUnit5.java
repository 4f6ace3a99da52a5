package gradewright;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;

/** The runner for the JUnit Platform. A test's key is JUnit's own unique id. */
final class JUnit5 implements Suite.Framework, TestExecutionListener {
    private final List<TestIdentifier> open = new ArrayList<>();
    private Suite suite;

    /** JUnit 4's tests have their own runner, and a `@Suite` only names tests that are found anyway. */
    @Override
    public void run(List<Class<?>> classes, Suite suite) {
        this.suite = suite;
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .filters(EngineFilter.excludeEngines("junit-vintage", "junit-platform-suite"))
                .configurationParameter("junit.platform.discovery.listener.default", "logging")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        for (String key : selected()) {
            request.selectors(DiscoverySelectors.selectUniqueId(key));
        }
        if (suite.folder != null) {
            request.selectors(DiscoverySelectors.selectClasspathRoots(Set.of(suite.folder.toPath())));
        }
        for (Class<?> type : classes) {
            if (suite.folder == null && (suite.wanted == null || type.getName().contains(Suite.PLANTED))) {
                request.selectors(DiscoverySelectors.selectClass(type));
            }
        }
        LauncherFactory.create().execute(request.build(), this);
    }

    /** A method with cases runs whole, so that one which only the student's code gives rise to runs too. */
    private Set<String> selected() {
        Set<String> selected = new LinkedHashSet<>();
        for (Object key : suite.wanted == null ? List.of() : suite.wanted) {
            String family = familyOf((String) key);
            if (((String) key).startsWith("[engine:")) {
                selected.add(family.isEmpty() || suite.isUnwanted(family) ? (String) key : family.substring(0, family.length() - 1));
            }
        }
        return selected;
    }

    private static String familyOf(String key) {
        int cases = key.indexOf("/[test-template-invocation:");
        cases = cases < 0 ? key.indexOf("/[dynamic-") : cases;
        return key.substring(0, cases + 1);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        open.add(test);
        if (test.getParentId().isPresent()) {
            suite.begin(test.getUniqueId(), !test.isTest(), (String) about(test).get("name"), familyOf(test.getUniqueId()));
        }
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

    private void tell(TestIdentifier test, Map<String, Object> event) {
        event.putAll(about(test));
        event.put("family", familyOf(test.getUniqueId()));
        open.remove(test);
        suite.tell(event);
    }

    /** The name is `Outer::Nested::method[case]`, and the title is the display name, where the author gave one. */
    private Map<String, Object> about(TestIdentifier test) {
        Map<String, Object> about = new HashMap<>();
        String name = "";
        for (TestIdentifier one : open) {
            if (name.isEmpty() && one.getSource().orElse(null) instanceof MethodSource method) {
                String type = method.getClassName();
                name = type.substring(type.lastIndexOf('.') + 1).replace("$", "::") + "::" + method.getMethodName();
                about.put("title", one.getDisplayName().startsWith(method.getMethodName() + "(") ? "" : Suite.cut(one.getDisplayName()));
                about.put("origin", type);
                Suite.addMarks(suite.wanted == null ? annotationsOf(method) : List.of(), about);
            } else if (!name.isEmpty()) {
                name += "[" + one.getDisplayName().replaceFirst("^\\[\\d+] (?=.)", "") + "]";
            }
        }
        about.put("name", Suite.cut(name.isEmpty() ? test.getDisplayName() : name));
        return about;
    }

    private static List<Annotation> annotationsOf(MethodSource source) {
        Optional<Method> method = ReflectionSupport.tryToLoadClass(source.getClassName()).toOptional()
                .flatMap(type -> ReflectionSupport.findMethod(type, source.getMethodName(), source.getMethodParameterTypes()));
        return method.isPresent() ? List.of(method.get().getAnnotations()) : List.of();
    }
}
