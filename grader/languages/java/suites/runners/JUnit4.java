package gradewright;

import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** A test's key is `Class::method#number`, since the names of a parameterised test's cases may hold any value. */
final class JUnit4 extends RunListener implements Suite.Framework {
    private final Map<Description, String> keys = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private Suite suite;
    private String group;
    private Description running;
    private Map<String, Object> ending;

    @Override
    public void run(List<Class<?>> classes, List<Object> wanted, Suite suite) {
        this.suite = suite;
        for (Class<?> type : classes) {
            if (!Modifier.isAbstract(type.getModifiers())) {
                group = type.getName() + "::";
                suite.begin(group, true);
                run(type, type.getName().contains("GradewrightPlanted") ? null : wanted);
                suite.tell(suite.ending(group, true, "passed", null));
            }
        }
    }

    private void run(Class<?> type, List<Object> wanted) {
        Runner runner = Request.aClass(type).getRunner();
        number(runner.getDescription());
        Filter chosen = new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                boolean runs = wanted == null || wanted.contains(keys.get(test)) || isBroken(test);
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
            suite.begin(keys.get(test), false);
        }
    }

    @Override
    public void testFailure(Failure failure) {
        note("failed", failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        note("skipped", failure.getException());
    }

    private void note(String status, Throwable thrown) {
        if (running == null) {
            suite.tell(suite.ending(group, true, status, thrown));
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
            String type = test.getClassName();
            event.put("name", type.substring(type.lastIndexOf('.') + 1).replace("$", "::") + "::" + Suite.cut(test.getMethodName()));
            event.put("origin", type);
            running = null;
            suite.tell(event);
        }
    }
}
