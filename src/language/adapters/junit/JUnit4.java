package tribunal;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import junit.framework.TestCase;
import org.junit.Assert;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs the classes that are written for JUnit 4, or for 3. */
public final class JUnit4 implements Adapter.Runner {
    /** A test that must fail. */
    public static final class Canary {
        @Test
        public void mustFail() {
            Assert.assertEquals(1, 2);
        }
    }

    @Override
    public boolean isFor(Class<?> type) {
        return TestCase.class.isAssignableFrom(type)
                || Arrays.stream(type.getMethods()).anyMatch(method -> method.isAnnotationPresent(Test.class));
    }

    @Override
    public boolean canaryFails() {
        return new JUnitCore().run(Canary.class).getFailureCount() == 1;
    }

    @Override
    public void run(Class<?> type, String file, Report report) {
        if (Modifier.isAbstract(type.getModifiers())) {
            return;
        }
        org.junit.runner.Runner runner = Request.aClass(type).getRunner();
        Listener listener = new Listener(file, report);
        listener.addIds(runner.getDescription());
        Filter wanted = new Filter() {
            @Override
            public boolean shouldRun(Description description) {
                return description.isTest()
                        ? report.wants(listener.ids.get(description))
                        : description.getChildren().stream().anyMatch(this::shouldRun);
            }

            @Override
            public String describe() {
                return "the requested tests";
            }
        };
        JUnitCore core = new JUnitCore();
        core.addListener(listener);
        core.run(Request.runner(runner).filterWith(wanted));
    }

    private static final class Listener extends RunListener {
        private final String file;
        private final Report report;
        private final Map<Description, String> ids = new HashMap<>();
        private final Map<String, Integer> counts = new HashMap<>();
        private boolean isInTest;
        private boolean isSkipped;
        private Throwable error;

        Listener(String file, Report report) {
            this.file = file;
            this.report = report;
        }

        /** Gives each test an id. A number replaces its parameters, which may be the submission's. */
        void addIds(Description description) {
            description.getChildren().forEach(this::addIds);
            if (description.isTest()) {
                String name = description.getClassName();
                String classes = name.substring(name.lastIndexOf('.') + 1).replace("$", "::");
                String[] method = String.valueOf(description.getMethodName()).split("\\[", 2);
                String base = file + "::" + classes + "::" + method[0];
                int number = counts.merge(base, 1, Integer::sum);
                ids.put(description, method.length == 1 ? base : base + "[" + number + "]");
            }
        }

        @Override
        public void testStarted(Description description) {
            // JUnit reports a class that it cannot run as a test of this name.
            isInTest = ids.containsKey(description) && !"initializationError".equals(description.getMethodName());
            isSkipped = false;
            error = null;
            if (isInTest) {
                report.start(ids.get(description));
            }
        }

        @Override
        public void testFailure(Failure failure) {
            if (!isInTest) {
                report.broken(file, failure.getException());
            } else if (error == null) {
                error = failure.getException();
            }
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            isSkipped = true;
        }

        @Override
        public void testFinished(Description description) {
            if (!isInTest) {
                return;
            }
            isInTest = false;
            report.describe(description.getAnnotations());
            if (error != null) {
                report.fail(error);
            } else {
                report.line(isSkipped ? "skip" : "pass");
            }
        }
    }
}
