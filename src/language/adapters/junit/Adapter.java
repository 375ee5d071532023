package tribunal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tribunal's adapter for JUnit. Each file's class is run by the major version that it is written for. */
public final class Adapter {
    private static final Pattern PACKAGE = Pattern.compile("(?m)^\\s*package\\s+([\\w.]+)\\s*;");
    /** A class of one of these names in a test's package would stand in for JUnit's under `import ....*`. */
    private static final String[] ASSERTION_CLASSES = {"Assert", "Assertions", "TestCase", "MatcherAssert"};

    /** One major version of JUnit. */
    interface Runner {
        boolean isFor(Class<?> type);

        /** Runs a test that must fail, and returns whether it did. */
        boolean canaryFails();

        void run(Class<?> type, String file, Report report);
    }

    private Adapter() {}

    public static void main(String[] arguments) throws IOException {
        List<Runner> runners = new ArrayList<>();
        for (String name : new String[] {"tribunal.JUnit4", "tribunal.JUnit5"}) {
            try {
                runners.add((Runner) Class.forName(name).getDeclaredConstructor().newInstance());
            } catch (ReflectiveOperationException absent) {
                continue;
            }
        }
        // With an argument, this only checks that JUnit is there.
        if (arguments.length > 0) {
            System.out.print(runners.isEmpty() ? "no jar of JUnit 4, or of JUnit 5 with its launcher, was found\n" : "");
            System.exit(runners.isEmpty() ? 1 : 0);
        }

        Report report = new Report();
        List<Runner> used = new ArrayList<>();
        for (String file : report.files) {
            try {
                Class<?> type = classOf(file, report);
                Runner runner = runners.stream().filter(each -> each.isFor(type)).findFirst().orElse(null);
                if (runner == null) {
                    continue;
                }
                if (!used.contains(runner) && used.add(runner) && !runner.canaryFails()) {
                    report.line("tampered");
                }
                runner.run(type, file, report);
            } catch (ClassNotFoundException | LinkageError error) {
                report.broken(file, error);
            }
        }
        // A thread that a test has left running must not keep the run alive.
        Runtime.getRuntime().halt(0);
    }

    private static Class<?> classOf(String file, Report report) throws IOException, ClassNotFoundException {
        Path path = Path.of(file);
        Matcher declared = PACKAGE.matcher(Files.readString(path));
        String prefix = declared.find() ? declared.group(1) + "." : "";
        ClassLoader loader = Adapter.class.getClassLoader();
        for (String name : ASSERTION_CLASSES) {
            boolean exists = loader.getResource(prefix.replace('.', '/') + name + ".class") != null;
            boolean isSuites = Files.exists(path.resolveSibling(name + ".java")) && !report.isOwn(name + ".java");
            if (exists && !isSuites) {
                report.line("tampered");
            }
        }
        return Class.forName(prefix + path.getFileName().toString().replace(".java", ""), false, loader);
    }
}
