package tribunal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Loads a program's classes, with their static fields new. It edits each constant pool (section 4.4 of
 * the JVM's specification), so that the program's ways to end the process or to reach its standard
 * streams lead to Screen.
 */
final class ScreenLoader extends ClassLoader {
    private static final List<String> REDIRECTED = Arrays.asList(
            "java/lang/System.exit", "java/io/FileDescriptor.in", "java/io/FileDescriptor.out");
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int FIELD = 9;
    private static final int METHOD = 10;
    /** The size of each kind of constant after its tag, apart from texts. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final Map<String, byte[]> EDITED = new ConcurrentHashMap<>();

    private final Path folder;

    /** One entry of a constant pool. */
    private static final class Constant {
        int tag;
        String text;
        byte[] bytes;

        /** Returns the index of another constant, which is written at this offset. */
        int index(int offset) {
            return (bytes[offset] & 0xFF) << 8 | bytes[offset + 1] & 0xFF;
        }
    }

    ScreenLoader(Path folder) {
        super(Screen.class.getClassLoader());
        this.folder = folder;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            byte[] bytes = EDITED.get(name);
            if (bytes == null) {
                bytes = edited(Files.readAllBytes(folder.resolve(name.replace('.', '/').concat(".class"))));
                EDITED.put(name, bytes);
            }
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException error) {
            throw new ClassNotFoundException(name, error);
        }
    }

    private static byte[] edited(byte[] file) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(file));
        long magicAndVersion = in.readLong();
        Constant[] pool = readPool(in);
        // Two constants are added: the name of the class Screen, and then that class.
        int screenClass = pool.length + 1;

        ByteArrayOutputStream result = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(result);
        out.writeLong(magicAndVersion);
        out.writeShort(pool.length + 2);
        for (Constant constant : pool) {
            if (constant == null) continue;
            out.write(constant.tag);
            if (constant.tag == UTF8) {
                out.writeUTF(redirectedPath(constant.text));
            } else if (isRedirected(constant, pool)) {
                out.writeShort(screenClass);
                out.writeShort(constant.index(2));
            } else {
                out.write(constant.bytes);
            }
        }
        out.write(UTF8);
        out.writeUTF("tribunal/Screen");
        out.write(CLASS);
        out.writeShort(screenClass - 1);
        out.write(file, file.length - in.available(), in.available());
        return result.toByteArray();
    }

    /** Reads a pool, in which the first place and the one after each long number hold null. */
    private static Constant[] readPool(DataInputStream in) throws IOException {
        Constant[] pool = new Constant[in.readUnsignedShort()];
        for (int index = 1; index < pool.length; index++) {
            Constant constant = new Constant();
            pool[index] = constant;
            constant.tag = in.readUnsignedByte();
            if (constant.tag == UTF8) {
                constant.text = in.readUTF();
            } else {
                constant.bytes = new byte[SIZES[constant.tag]];
                in.readFully(constant.bytes);
            }
            if (constant.tag == LONG || constant.tag == DOUBLE) index++;
        }
        return pool;
    }

    private static boolean isRedirected(Constant constant, Constant[] pool) {
        if (constant.tag != FIELD && constant.tag != METHOD) return false;
        String owner = pool[pool[constant.index(0)].index(0)].text;
        String member = pool[pool[constant.index(2)].index(0)].text;
        return REDIRECTED.contains(String.join(".", owner, member));
    }

    /** The driver of a function reads and writes through these paths. */
    private static String redirectedPath(String text) {
        if (text.equals("/dev/stdin")) return Screen.INPUT;
        return text.equals("/dev/fd/3") ? Screen.OUTPUT : text;
    }
}
