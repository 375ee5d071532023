package tribunal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Runs the classes that are written for JUnit 5. */
public final class JUnit5 implements Adapter.Runner {
    private static final Pattern INDEX = Pattern.compile("\\[(\\d+)\\]");
    private Launcher launcher;

    /** A test that must fail. */
    static final class Canary {
        @Test
        void mustFail() {
            Assertions.assertEquals(1, 2);
        }
    }

    @Override
    public boolean isFor(Class<?> type) {
        return true;
    }

    @Override
    public boolean canaryFails() {
        launcher = LauncherFactory.create();
        SummaryGeneratingListener summary = new SummaryGeneratingListener();
        launcher.execute(request(List.of(DiscoverySelectors.selectClass(Canary.class)), false), summary);
        return summary.getSummary().getTestsFailedCount() == 1;
    }

    @Override
    public void run(Class<?> type, String file, Report report) {
        List<DiscoverySelector> selectors = List.of(DiscoverySelectors.selectClass(type));
        if (!report.tests.isEmpty()) {
            selectors = wantedIn(launcher.discover(request(selectors, false)), file, report);
        }
        launcher.execute(request(selectors, report.runsSkipped), new Listener(file, report));
    }

    private static LauncherDiscoveryRequest request(List<DiscoverySelector> selectors, boolean runsSkipped) {
        LauncherDiscoveryRequestBuilder builder = LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "false");
        if (runsSkipped) {
            builder.configurationParameter("junit.jupiter.conditions.deactivate", "org.junit.*DisabledCondition");
        }
        return builder.build();
    }

    /** Selects the requested tests. Those that a method makes as it runs are selected by their numbers. */
    private static List<DiscoverySelector> wantedIn(TestPlan plan, String file, Report report) {
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (String wanted : report.tests) {
            for (TestIdentifier root : plan.getRoots()) {
                for (TestIdentifier test : plan.getDescendants(root)) {
                    UniqueId unique = UniqueId.parse(test.getUniqueId());
                    String id = idOf(unique, file);
                    if (test.isTest() && wanted.equals(id)) {
                        selectors.add(DiscoverySelectors.selectUniqueId(unique));
                    } else if (wanted.startsWith(id + "[")) {
                        selectors.add(DiscoverySelectors.selectUniqueId(invocation(unique, wanted.substring(id.length()))));
                    }
                }
            }
        }
        return selectors;
    }

    private static UniqueId invocation(UniqueId method, String indices) {
        boolean isTemplate = method.getLastSegment().getType().equals("test-template");
        UniqueId unique = method;
        for (Matcher index = INDEX.matcher(indices); index.find(); ) {
            String dynamic = index.end() == indices.length() ? "dynamic-test" : "dynamic-container";
            unique = unique.append(isTemplate ? "test-template-invocation" : dynamic, "#" + index.group(1));
        }
        return unique;
    }

    /** Makes an id such as `StackTest.java::StackTest::pushes[2]`. */
    private static String idOf(UniqueId unique, String file) {
        StringBuilder id = new StringBuilder(file);
        for (UniqueId.Segment segment : unique.getSegments().subList(1, unique.getSegments().size())) {
            String name = segment.getValue().replaceFirst("\\(.*", "");
            if (name.startsWith("#")) {
                id.append('[').append(name.substring(1)).append(']');
            } else {
                id.append("::").append(name.substring(name.lastIndexOf('.') + 1));
            }
        }
        return id.toString();
    }

    private static final class Listener implements TestExecutionListener {
        private final String file;
        private final Report report;

        Listener(String file, Report report) {
            this.file = file;
            this.report = report;
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            if (test.isTest()) {
                report.start(idOf(UniqueId.parse(test.getUniqueId()), file));
            }
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            boolean hasFailed = result.getStatus() == TestExecutionResult.Status.FAILED;
            Throwable error = result.getThrowable().orElse(new AssertionError());
            if (!test.isTest()) {
                if (hasFailed) {
                    report.broken(file, error);
                }
                return;
            }
            test.getSource().filter(MethodSource.class::isInstance).map(MethodSource.class::cast)
                    .ifPresent(source -> report.describe(Arrays.asList(source.getJavaMethod().getAnnotations())));
            if (hasFailed) {
                report.fail(error);
            } else {
                report.line(result.getStatus() == TestExecutionResult.Status.SUCCESSFUL ? "pass" : "skip");
            }
        }
    }
}
