package tribunal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.annotation.Annotation;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tribunal's request, and the report on descriptor 3. */
final class Report {
    private static final int MAX_TEXT = 4000;
    private static final int MAX_FRAMES = 8;
    private static final Pattern COMPARISON =
            Pattern.compile("expected:\\s?<(.*)> but was:\\s?<(.*)>$", Pattern.DOTALL);

    final List<String> files;
    final List<String> tests;
    final boolean runsSkipped;
    private final List<String> own;
    private final String token;
    private final PrintStream out;
    private final Printed printed = new Printed();

    /** Keeps the start of what a test prints. */
    private static final class Printed extends ByteArrayOutputStream {
        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, Math.min(length, Math.max(0, MAX_TEXT - count)));
        }

        @Override
        public synchronized void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
        }
    }

    Report() throws IOException {
        String[] lines = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n");
        // This hides the token from the code that is tested.
        System.in.close();
        System.setIn(new ByteArrayInputStream(new byte[0]));
        token = lines[0];
        files = values(lines, "file ");
        own = values(lines, "own ");
        tests = values(lines, "test ");
        runsSkipped = Arrays.asList(lines).contains("run skipped");
        out = new PrintStream(new FileOutputStream("/dev/fd/3", true), true, StandardCharsets.UTF_8);
        PrintStream stream = new PrintStream(printed, true, StandardCharsets.UTF_8);
        System.setOut(stream);
    }

    private static List<String> values(String[] lines, String word) {
        List<String> values = new ArrayList<>();
        for (String line : lines) {
            if (line.startsWith(word)) {
                values.add(line.substring(word.length()));
            }
        }
        return values;
    }

    boolean wants(String id) {
        return tests.isEmpty() || tests.contains(id.replace('\n', ' '));
    }

    boolean isOwn(String fileName) {
        return own.stream().anyMatch(path -> path.equals(fileName) || path.endsWith("/" + fileName));
    }

    void line(String text) {
        out.print(token + " " + text.replace('\n', ' ') + "\n");
    }

    void start(String id) {
        printed.reset();
        line("start " + id);
    }

    /** Reports the points and the visibility in Gradescope's annotation, if it is among these. */
    void describe(Collection<Annotation> annotations) {
        for (Annotation annotation : annotations) {
            if (annotation.annotationType().getSimpleName().equals("GradedTest")) {
                line("points " + call(annotation, "max_score"));
                line("visible".equals(call(annotation, "visibility")) ? "public" : "hidden");
            }
        }
    }

    void broken(String file, Throwable error) {
        line("broken " + file);
        fail(error);
    }

    void fail(Throwable error) {
        boolean isAssertion = error instanceof AssertionError;
        boolean hasMessage = isAssertion && error.getMessage() != null;
        String message = (hasMessage ? error.getMessage() : error.toString()).strip();
        // A message may hold a whole stack trace, with the framework's own calls.
        message = message.replaceAll("\\R\\s*(at \\S+\\(.*\\)|\\.\\.\\. ?\\(?\\d+ \\w+.*)(?=\\R|$)", "");
        Matcher comparison = COMPARISON.matcher(message);
        Object expected = call(error, "getExpected");
        if (expected != null) {
            section("expected", plain(expected));
            section("got", plain(call(error, "getActual")));
        } else if (isAssertion && comparison.find()) {
            section("expected", comparison.group(1));
            section("got", comparison.group(2));
        }
        // AssertJ spreads a short message over many lines.
        section("message", message.length() < 160 ? message.replaceAll("\\s*\n\\s*", " ") : message);
        section("trace", ownFrames(error));
        section("output", printed.toString(StandardCharsets.UTF_8));
        line(isAssertion ? "fail" : "error");
    }

    private String ownFrames(Throwable error) {
        StringBuilder text = new StringBuilder();
        Throwable cause = error;
        for (int depth = 0; cause != null && depth < MAX_FRAMES; depth++) {
            if (cause != error) {
                text.append("Caused by: ").append(cause).append('\n');
            }
            Arrays.stream(cause.getStackTrace())
                    .filter(frame -> frame.getModuleName() == null && isOwn(frame.getFileName()))
                    .limit(MAX_FRAMES)
                    .forEach(frame -> text.append("  at ").append(frame).append('\n'));
            cause = cause.getCause();
        }
        return text.toString();
    }

    private void section(String name, String text) {
        if (!text.isEmpty()) {
            out.print(token + " " + name + "\n" + text.substring(0, Math.min(text.length(), MAX_TEXT)) + "\n");
        }
    }

    /** JUnit 5 wraps each of the compared values. */
    private static String plain(Object value) {
        Object unwrapped = call(value, "getStringRepresentation");
        return String.valueOf(unwrapped == null ? value : unwrapped);
    }

    /** Calls a method that the object may lack, and returns null if it does. */
    private static Object call(Object object, String method) {
        try {
            Class<?> type = object instanceof Annotation ? ((Annotation) object).annotationType() : object.getClass();
            return type.getMethod(method).invoke(object);
        } catch (ReflectiveOperationException | RuntimeException absent) {
            return null;
        }
    }
}
