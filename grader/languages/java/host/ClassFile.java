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
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A class file (JVMS chapter 4), parsed as far as redirecting calls requires. */
final class ClassFile {
    static final int UTF8 = 1;
    static final int CLASS = 7;
    static final int STRING = 8;
    static final int METHOD = 10;
    static final int INTERFACE_METHOD = 11;
    static final int NAME_AND_TYPE = 12;
    static final int METHOD_HANDLE = 15;

    private static final String ENUM = "java/lang/Enum";
    private static final int SYNTHETIC = 0x1000;
    /** The flag of an enum's constant. */
    private static final int CONSTANT = 0x4000;

    static final class Constant {
        int tag;
        int first;
        int second;
        String text;
        byte[] raw;
    }

    /** A method that the class calls, or hands on as a value. */
    record Call(String owner, String name, String descriptor) {
        String fullName() {
            return owner + "." + name;
        }

        String parameters() {
            return descriptor.substring(1, descriptor.indexOf(')'));
        }
    }

    final List<Constant> pool = new ArrayList<>();
    final List<MethodBody> bodies = new ArrayList<>();
    /** The access flags of the method of each body. */
    final List<Integer> accessFlags = new ArrayList<>();
    /** The name and the descriptor of each of its own methods. */
    final List<String> signatures = new ArrayList<>();
    /** All that follows the constant pool. */
    private final ByteBuffer rest;
    private final byte[] header;
    /** Its keys are text, since the first hash of a record costs a JVM some 30 ms. */
    private final Map<String, Integer> added = new HashMap<>();
    private boolean hasStaticVariable;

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
            rest = ByteBuffer.wrap(in.readAllBytes());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        rest.position(8 + 2 * rest.getChar(6));
        readMembers(false);
        readMembers(true);
    }

    private void readMembers(boolean areMethods) {
        for (int left = rest.getChar(); left > 0; left--) {
            int access = rest.getChar();
            String name = text(rest.getChar());
            String descriptor = text(rest.getChar());
            String signature = name + descriptor;
            if (areMethods) {
                signatures.add(signature);
            } else if (Modifier.isStatic(access) || superName().equals(ENUM)) {
                boolean isValue = descriptor.length() == 1 || descriptor.equals("Ljava/lang/String;");
                hasStaticVariable |= !Modifier.isFinal(access) || !isValue && (access & (SYNTHETIC | CONSTANT)) == 0;
            }
            for (int attributes = rest.getChar(); attributes > 0; attributes--) {
                boolean isCode = text(rest.getChar()).equals("Code");
                int length = rest.getInt();
                if (isCode) {
                    accessFlags.add(access);
                    bodies.add(new MethodBody(this, signature, rest.position(), rest.slice(rest.position(), length)));
                }
                rest.position(rest.position() + length);
            }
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
            int copied = 0;
            for (MethodBody body : bodies) {
                byte[] code = body.toBytes();
                out.write(rest.array(), copied, body.place - Integer.BYTES - copied);
                out.writeInt(code.length);
                out.write(code);
                copied = body.place + rest.getInt(body.place - Integer.BYTES);
            }
            out.write(rest.array(), copied, rest.limit() - copied);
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
            if (constant.tag != CLASS && constant.tag != STRING) {
                out.writeShort(constant.second);
            }
        }
    }

    String text(int index) {
        return pool.get(index).text;
    }

    String className(int index) {
        return text(pool.get(index).first);
    }

    String name() {
        return className(rest.getChar(2));
    }

    String superName() {
        return rest.getChar(4) == 0 ? "" : className(rest.getChar(4));
    }

    void extend(String parent) {
        rest.putChar(4, (char) addClass(parent));
    }

    /**
     * Whether the class has static state, or does something as it is set up. A compile-time constant is no state. Nor
     * is an enum that only holds plain values, or the table that javac makes for a switch on one.
     */
    boolean hasStaticState() {
        boolean isSwitchTable = (rest.getChar(0) & SYNTHETIC) != 0;
        boolean isSetUp = signatures.contains("<clinit>()V");
        return hasStaticVariable || isSetUp && !isSwitchTable && !(superName().equals(ENUM) && onlyMakesConstants());
    }

    private boolean onlyMakesConstants() {
        for (MethodBody body : bodies) {
            for (int at : body.signature.startsWith("<") ? body.instructions : List.<Integer>of()) {
                if (body.opcode(at) >= MethodBody.INVOKE_VIRTUAL && body.opcode(at) <= MethodBody.INVOKE_INTERFACE) {
                    String called = call(body.operand(at)).fullName();
                    if (!List.of(name() + ".<init>", name() + ".$values", ENUM + ".<init>").contains(called)) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /** Returns the method that a constant names, or null for another kind of constant. */
    Call call(int index) {
        Constant method = pool.get(index);
        if (method.tag != METHOD && method.tag != INTERFACE_METHOD) {
            return null;
        }
        Constant named = pool.get(method.second);
        return new Call(className(method.first), text(named.first), text(named.second));
    }

    List<Call> calls() {
        List<Call> calls = new ArrayList<>();
        for (int index = 1; index < pool.size(); index++) {
            if (call(index) != null) {
                calls.add(call(index));
            }
        }
        return calls;
    }

    /** Changes every mention of a class, and says whether there was one. */
    boolean rename(String name, String newName) {
        boolean found = false;
        for (Constant constant : pool) {
            if (constant.tag == UTF8 && constant.text.contains(name)) {
                String text = constant.text;
                constant.text = text.equals(name) ? newName : text.replace(name + ";", newName + ";");
                found = true;
            }
        }
        return found;
    }

    int addClass(String name) {
        return add(CLASS, addText(name), 0);
    }

    int addString(String text) {
        return add(STRING, addText(text), 0);
    }

    int addCall(Call call) {
        String key = call.fullName().concat(call.descriptor());
        if (!added.containsKey(key)) {
            int named = add(NAME_AND_TYPE, addText(call.name()), addText(call.descriptor()));
            added.put(key, add(METHOD, addClass(call.owner()), named));
        }
        return added.get(key);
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
}
