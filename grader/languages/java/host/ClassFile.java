package gradewright;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * As much of a class file (JVMS chapter 4) as redirecting calls takes. Constants are changed or added, and an
 * instruction is only ever replaced by one of the same length, so no offset or stack map has to move.
 */
final class ClassFile {
    static final int UTF8 = 1;
    static final int CLASS = 7;
    static final int METHOD = 10;
    static final int INTERFACE_METHOD = 11;
    static final int NAME_AND_TYPE = 12;
    static final int METHOD_HANDLE = 15;

    /** The length of each instruction, by opcode. Switches and `wide` are worked out. */
    private static final String LENGTHS = "1111111111111111" + "2323322222111111" + "1111111111111111"
            + "1111112222211111" + "1111111111111111" + "1111111111111111" + "1111111111111111" + "1111111111111111"
            + "1111311111111111" + "1111111113333333" + "3333333332001111" + "1133333335532311" + "3311043355";

    static final class Constant {
        int tag;
        int first;
        int second;
        String text;
        byte[] raw;
    }

    final List<Constant> pool = new ArrayList<>();
    /** All that follows the constant pool. */
    final ByteBuffer body;
    private final byte[] header;

    ClassFile(byte[] bytes) {
        try {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
            header = in.readNBytes(8);
            int count = in.readUnsignedShort();
            pool.add(new Constant());
            while (pool.size() < count) {
                Constant constant = read(in);
                pool.add(constant);
                if (constant.raw != null && constant.raw.length == 8) {
                    pool.add(new Constant()); // Longs and doubles take two slots.
                }
            }
            body = ByteBuffer.wrap(in.readAllBytes());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static Constant read(DataInputStream in) throws IOException {
        Constant constant = new Constant();
        constant.tag = in.readUnsignedByte();
        switch (constant.tag) {
            case UTF8 -> constant.text = in.readUTF();
            case CLASS -> constant.first = in.readUnsignedShort();
            case METHOD, INTERFACE_METHOD, NAME_AND_TYPE, METHOD_HANDLE -> {
                constant.first = constant.tag == METHOD_HANDLE ? in.readUnsignedByte() : in.readUnsignedShort();
                constant.second = in.readUnsignedShort();
            }
            case 5, 6 -> constant.raw = in.readNBytes(8);
            case 8, 16, 19, 20 -> constant.raw = in.readNBytes(2);
            default -> constant.raw = in.readNBytes(4);
        }
        return constant;
    }

    byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.write(header);
            out.writeShort(pool.size());
            for (Constant constant : pool) {
                if (constant.tag != 0) {
                    write(constant, out);
                }
            }
            out.write(body.array());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        return bytes.toByteArray();
    }

    private static void write(Constant constant, DataOutputStream out) throws IOException {
        out.writeByte(constant.tag);
        if (constant.raw != null) {
            out.write(constant.raw);
        } else if (constant.tag == UTF8) {
            out.writeUTF(constant.text);
        } else if (constant.tag == METHOD_HANDLE) {
            out.writeByte(constant.first);
            out.writeShort(constant.second);
        } else {
            out.writeShort(constant.first);
            if (constant.tag != CLASS) {
                out.writeShort(constant.second);
            }
        }
    }

    String className(int index) {
        return pool.get(pool.get(index).first).text;
    }

    String name() {
        return className(body.getChar(2));
    }

    String superName() {
        return body.getChar(4) == 0 ? "" : className(body.getChar(4));
    }

    void extend(String parent) {
        body.putChar(4, (char) addClass(parent));
    }

    String methodName(Constant method) {
        return pool.get(pool.get(method.second).first).text;
    }

    String descriptor(Constant method) {
        return pool.get(pool.get(method.second).second).text;
    }

    int addClass(String name) {
        return add(CLASS, addText(name), 0);
    }

    int addNameAndType(String name, String descriptor) {
        return add(NAME_AND_TYPE, addText(name), addText(descriptor));
    }

    private int addText(String text) {
        int index = add(UTF8, 0, 0);
        pool.get(index).text = text;
        return index;
    }

    private int add(int tag, int first, int second) {
        Constant constant = new Constant();
        constant.tag = tag;
        constant.first = first;
        constant.second = second;
        pool.add(constant);
        return pool.size() - 1;
    }

    /** One method or field: its name and descriptor, and where in `body` each of its instructions starts. */
    record Code(int access, String signature, List<Integer> instructions) {}

    List<Code> methods() {
        body.position(8 + 2 * body.getChar(6));
        members();
        return members();
    }

    /** A final field that no initialiser sets is a compile-time constant, which is no state. */
    boolean hasStaticState() {
        body.position(8 + 2 * body.getChar(6));
        boolean found = false;
        for (Code field : members()) {
            found |= Modifier.isStatic(field.access()) && !Modifier.isFinal(field.access());
        }
        for (Code method : members()) {
            found |= method.signature().startsWith("<clinit>");
        }
        return found;
    }

    private List<Code> members() {
        List<Code> members = new ArrayList<>();
        for (int left = body.getChar(); left > 0; left--) {
            int access = body.getChar();
            String signature = pool.get(body.getChar()).text + pool.get(body.getChar()).text;
            Code code = new Code(access, signature, new ArrayList<>());
            for (int attributes = body.getChar(); attributes > 0; attributes--) {
                boolean isCode = pool.get(body.getChar()).text.equals("Code");
                int length = body.getInt();
                int start = body.position() + 8;
                for (int at = start; isCode && at < start + body.getInt(start - 4); at += length(at, start)) {
                    code.instructions().add(at);
                }
                body.position(body.position() + length);
            }
            members.add(code);
        }
        return members;
    }

    private int length(int at, int start) {
        int opcode = body.get(at) & 0xFF;
        int operands = start + ((at - start + 4) & ~3);
        return switch (opcode) {
            case 170 -> operands - at + 12 + 4 * (body.getInt(operands + 8) - body.getInt(operands + 4) + 1);
            case 171 -> operands - at + 8 + 8 * body.getInt(operands + 4);
            case 196 -> (body.get(at + 1) & 0xFF) == 132 ? 6 : 4;
            default -> LENGTHS.charAt(opcode) - '0';
        };
    }
}
