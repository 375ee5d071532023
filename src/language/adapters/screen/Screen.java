package tribunal;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/**
 * Runs a program on many inputs, and loads its classes afresh for each. Its arguments are the folder of
 * the classes, the main class and the program's own arguments. docs/languages.md has the protocol.
 */
public final class Screen {
    static final String INPUT = ".screen-input";
    static final String OUTPUT = ".screen-output";

    /** The program gets these in place of FileDescriptor's. See ScreenLoader. */
    public static FileDescriptor in;
    public static FileDescriptor out;

    private static volatile boolean hasFailed;

    private Screen() {}

    /** Unwinds a thread that has called System.exit. */
    private static final class Exit extends Error {
        private static final long serialVersionUID = 1;
    }

    /** The program calls this in place of System.exit. */
    public static void exit(int status) {
        hasFailed |= status != 0;
        throw new Exit();
    }

    public static void main(String[] words) throws Exception {
        DataInputStream requests = new DataInputStream(new BufferedInputStream(System.in));
        OutputStream replies = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));
        String[] settings = readLine(requests).split(" ");
        String printed = settings[0].equals("1") ? OUTPUT : "/dev/null";
        long maxBytes = Long.parseLong(settings[1]);
        long eachMillis = Long.parseLong(settings[2]);
        long deadline = System.currentTimeMillis() + Long.parseLong(settings[3]);
        System.setProperty("java.class.path", words[0]);
        System.setErr(new PrintStream("/dev/null"));

        Path output = Paths.get(OUTPUT);
        String header;
        while (System.currentTimeMillis() < deadline && !(header = readLine(requests)).isEmpty()) {
            String[] request = header.split(" ");
            byte[] input = new byte[Integer.parseInt(request[0])];
            requests.readFully(input);
            Files.write(Paths.get(INPUT), input);
            Files.write(output, new byte[0]);
            String[] arguments = new String[words.length - 2 + request.length - 1];
            System.arraycopy(words, 2, arguments, 0, words.length - 2);
            System.arraycopy(request, 1, arguments, words.length - 2, request.length - 1);

            boolean hasEnded;
            try (FileInputStream stdin = new FileInputStream(INPUT);
                    FileOutputStream stdout = new FileOutputStream(printed, true)) {
                in = stdin.getFD();
                out = stdout.getFD();
                System.setIn(new BufferedInputStream(stdin));
                System.setOut(new PrintStream(new BufferedOutputStream(stdout, 128), true, "UTF-8"));
                hasEnded = run(new ScreenLoader(Paths.get(words[0])), words[1], arguments, eachMillis);
            }
            if (hasEnded && !hasFailed && Files.size(output) <= maxBytes) {
                byte[] bytes = Files.readAllBytes(output);
                replies.write(Integer.toString(bytes.length).concat("\n").getBytes("UTF-8"));
                replies.write(bytes);
            } else {
                replies.write(new byte[] {'-', '\n'});
            }
            replies.flush();
            // A thread that still runs cannot be stopped, and would spoil the next input.
            if (!hasEnded) break;
        }
        Runtime.getRuntime().halt(0);
    }

    /** Runs the program, and returns whether all its threads have ended in time. */
    private static boolean run(ClassLoader loader, String mainClass, String[] arguments, long millis)
            throws InterruptedException {
        hasFailed = false;
        ThreadGroup group = new ThreadGroup("main") {
            @Override
            public void uncaughtException(Thread thread, Throwable error) {
                noteEnding(error);
            }
        };
        new Thread(group, () -> callMain(loader, mainClass, arguments), "main").start();

        long deadline = System.currentTimeMillis() + millis;
        Thread[] running = new Thread[1];
        while (group.enumerate(running) > 0) {
            long left = deadline - System.currentTimeMillis();
            if (left <= 0) return false;
            running[0].join(left);
        }
        return true;
    }

    private static void callMain(ClassLoader loader, String mainClass, String[] arguments) {
        try {
            Method main = loader.loadClass(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
        } catch (InvocationTargetException error) {
            noteEnding(error.getCause());
        } catch (ReflectiveOperationException error) {
            noteEnding(error);
        }
    }

    private static void noteEnding(Throwable error) {
        if (!(error instanceof Exit)) hasFailed = true;
    }

    /** Returns the next line, which is empty at the end of the stream. */
    private static String readLine(InputStream stream) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = stream.read(); next != '\n' && next != -1; next = stream.read()) {
            line.append((char) next);
        }
        return line.toString();
    }
}
