package ttt;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.regex.Pattern;

/** Reads the constant pool of a class file, which lists all that the class can call, and redirects a few calls. */
final class Rewrite {
    private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10, INTERFACE_METHOD = 11;
    /** The size of an entry, by its tag. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private static final Pattern REDIRECTED = Pattern.compile("java/lang/(System\\.exit|Thread\\.sleep):\\([IJ]\\)V");
    private static final Pattern PLATFORM = Pattern.compile("(java|javax|jdk|sun|com/sun)/.*");
    /** The parts of the platform that keep no state of their own between games. */
    private static final Pattern STATELESS = Pattern.compile(
            "java/lang/System\\.(in|out|err|exit|arraycopy|currentTimeMillis|nanoTime|lineSeparator|getProperty):.*"
            + "|java/lang/Thread\\.(sleep|currentThread):.*"
            + "|java/lang/Class\\.(getName|getSimpleName|desiredAssertionStatus):.*"
            + "|java/lang/(?!System\\.|Thread|Runtime\\.|Process|Class\\.|ClassLoader|Module)\\w+\\..*"
            + "|java/lang/(invoke/(LambdaMetafactory|StringConcatFactory)|runtime/\\w+)\\..*"
            + "|java/util/(?!Timer|\\w+\\.setDefault)((function|regex|stream)/)?[\\w$]+\\..*"
            + "|java/util/concurrent/(TimeUnit|ThreadLocalRandom)\\..*"
            + "|java/io/(Buffered\\w+|\\w*InputStream(?<!FileInputStream)|\\w+StreamReader|Print\\w+|\\w+Exception)\\..*"
            + "|java/(text|math|time)/.*");

    private final byte[] original;
    private final int[] tags;
    private final byte[][] entries;
    private final String[] texts;
    private final int restLength;

    Rewrite(byte[] classFile) throws IOException {
        original = classFile;
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(classFile, 8, classFile.length - 8));
        tags = new int[in.readUnsignedShort()];
        entries = new byte[tags.length][];
        texts = new String[tags.length];
        for (int index = 1; index < tags.length; index += tags[index] == LONG || tags[index] == DOUBLE ? 2 : 1) {
            tags[index] = in.readUnsignedByte();
            if (tags[index] == TEXT) {
                texts[index] = in.readUTF();
            } else {
                entries[index] = new byte[SIZES[tags[index]]];
                in.readFully(entries[index]);
            }
        }
        restLength = in.available();
    }

    boolean isSelfContained() {
        for (int index = 1; index < tags.length; index++) {
            String member = member(index);
            if (PLATFORM.matcher(member).matches() && !STATELESS.matcher(member).matches()) {
                return false;
            }
        }
        return true;
    }

    /** The class with System.exit, Thread.sleep and TimeUnit replaced by those of Warm. */
    byte[] redirected() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        int warmName = tags.length;
        out.write(original, 0, 8);
        out.writeShort(tags.length + 2);
        for (int index = 1; index < tags.length; index++) {
            if (tags[index] == TEXT) {
                out.writeByte(TEXT);
                out.writeUTF(texts[index].replace("java/util/concurrent/TimeUnit", "ttt/Warm$Unit"));
            } else if (REDIRECTED.matcher(member(index)).matches()) {
                out.writeByte(METHOD);
                out.writeShort(warmName + 1);
                out.writeShort(reference(index, 1));
            } else if (entries[index] != null) {
                out.writeByte(tags[index]);
                out.write(entries[index]);
            }
        }
        out.writeByte(TEXT);
        out.writeUTF("ttt/Warm");
        out.writeByte(CLASS);
        out.writeShort(warmName);
        out.write(original, original.length - restLength, restLength);
        return bytes.toByteArray();
    }

    /** As in "java/lang/System.exit:(I)V", or empty if the entry is no field or method. */
    private String member(int index) {
        if (tags[index] != FIELD && tags[index] != METHOD && tags[index] != INTERFACE_METHOD) {
            return "";
        }
        int owner = reference(index, 0);
        int signature = reference(index, 1);
        return texts[reference(owner, 0)] + "." + texts[reference(signature, 0)] + ":" + texts[reference(signature, 1)];
    }

    private int reference(int index, int which) {
        return (entries[index][2 * which] & 0xff) << 8 | entries[index][2 * which + 1] & 0xff;
    }
}
