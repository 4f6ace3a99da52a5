package gradewright;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.internal.builders.SuiteMethodBuilder;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.Parameterized;

/** The runner for JUnit 4 and 3. A test's key is `Class::method#number`, since a case's name may hold any value. */
final class JUnit4 extends RunListener implements Suite.Framework {
    private final Map<Description, String> keys = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private final Set<Description> done = new HashSet<>();
    private Suite suite;
    private String group;
    private Description running;
    private Map<String, Object> ending;

    /** Suites go first, since they may set up what their members need. A test that one has run is not run again. */
    @Override
    public void run(List<Class<?>> classes, Suite suite) {
        this.suite = suite;
        List<Class<?>> ordered = new ArrayList<>();
        int suites = 0;
        for (Class<?> type : classes) {
            if (suite.wantsAny(type.getName() + "::") && holdsTests(type)) {
                ordered.add(isSuite(type) ? suites++ : ordered.size(), type);
            }
        }
        for (Class<?> type : ordered) {
            group = type.getName() + "::";
            suite.begin(group, true, type.getSimpleName(), "");
            run(type);
            suite.tell(suite.ending(group, true, "passed", null));
        }
    }

    private static boolean isSuite(Class<?> type) {
        RunWith runWith = type.getAnnotation(RunWith.class);
        if (runWith != null) {
            return org.junit.runners.Suite.class.isAssignableFrom(runWith.value()) && runWith.value() != Parameterized.class;
        }
        return new SuiteMethodBuilder().hasSuiteMethod(type);
    }

    /** JUnit 4 runs whatever class it is given, and fails one without tests. This is what its build tools give it. */
    private static boolean holdsTests(Class<?> type) {
        RunWith runWith = type.getAnnotation(RunWith.class);
        boolean isStatic = !type.isMemberClass() || Modifier.isStatic(type.getModifiers());
        if (!isStatic || Modifier.isAbstract(type.getModifiers())) {
            return false;
        }
        if (runWith != null || isSuite(type)) {
            return runWith == null || !runWith.value().getSimpleName().equals("JUnitPlatform");
        }
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (TestCase.class.isAssignableFrom(type) && method.getName().startsWith("test") || method.isAnnotationPresent(Test.class)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean wants(Description test) {
        String key = keys.get(test);
        if (key == null || suite.wanted != null && suite.wanted.contains(key)) {
            return key != null;
        }
        boolean isNew = suite.wanted != null || !done.contains(test);
        return isNew && !suite.isUnwanted(key) && suite.wantsAny(familyOf(key));
    }

    private static String familyOf(String key) {
        return key.substring(0, key.lastIndexOf('#') + 1);
    }

    private static String nameOf(Description test) {
        String type = test.getClassName();
        return type.substring(type.lastIndexOf('.') + 1).replace("$", "::") + "::" + Suite.cut(test.getMethodName());
    }

    private void run(Class<?> type) {
        Runner runner = Request.aClass(type).getRunner();
        keys.clear();
        number(runner.getDescription());
        Filter chosen = new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                boolean runs = wants(test) || isBroken(test);
                for (Description inner : test.getChildren()) {
                    runs = runs || shouldRun(inner);
                }
                return runs;
            }

            @Override
            public String describe() {
                return "the assignment's tests";
            }
        };
        if (chosen.shouldRun(runner.getDescription())) {
            JUnitCore core = new JUnitCore();
            core.addListener(this);
            core.run(Request.runner(runner).filterWith(chosen));
        }
        done.addAll(keys.keySet());
    }

    private static boolean isBroken(Description test) {
        return "initializationError".equals(test.getMethodName());
    }

    private void number(Description test) {
        if (test.isTest() && test.getMethodName() != null && !keys.containsKey(test)) {
            String key = group + test.getClassName() + "::" + test.getMethodName().replaceFirst("(?s)\\[.*", "");
            counts.put(key, counts.getOrDefault(key, 0) + 1);
            keys.put(test, key + "#" + counts.get(key));
        }
        for (Description inner : test.getChildren()) {
            number(inner);
        }
    }

    @Override
    public void testStarted(Description test) {
        number(test);
        if (!isBroken(test)) {
            running = test;
            ending = null;
            suite.begin(keys.get(test), false, nameOf(test), familyOf(keys.get(test)));
        }
    }

    @Override
    public void testFailure(Failure failure) {
        note("failed", failure);
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        note("skipped", failure);
    }

    /** Outside a test, a failure belongs to its own class, which may be one member of a suite. */
    private void note(String status, Failure failure) {
        Throwable thrown = failure.getException();
        if (running == null) {
            String member = group + failure.getDescription().getClassName() + "::";
            boolean known = !member.equals(group + group) && keys.values().stream().anyMatch(key -> key.startsWith(member));
            Map<String, Object> event = suite.ending(known ? member : group, true, status, thrown);
            event.put("name", failure.getDescription().getClassName());
            suite.tell(event);
        } else if (ending == null) {
            ending = suite.ending(keys.get(running), false, status, thrown);
            if (thrown instanceof org.junit.ComparisonFailure texts && texts.getExpected() != null && texts.getActual() != null) {
                ending.put("compared", List.of(Suite.cut(texts.getExpected()), Suite.cut(texts.getActual())));
                ending.put("texts", true);
                ending.put("reason", Suite.cut(texts.getMessage()).replaceFirst("(?s) ?expected:<.*", ""));
            }
        }
    }

    @Override
    public void testFinished(Description test) {
        if (running != null) {
            Map<String, Object> event = ending == null ? suite.ending(keys.get(test), false, "passed", null) : ending;
            event.putAll(Map.of("name", nameOf(test), "origin", test.getClassName(), "family", familyOf(keys.get(test))));
            Suite.addMarks(test.getAnnotations(), event);
            running = null;
            suite.tell(event);
        }
    }
}
