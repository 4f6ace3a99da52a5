package gradewright;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The body of one method (JVMS 4.7.3), into which calls can be put. Each is padded to four bytes, so that a switch
 * keeps its alignment, and leaves the stack as it was at every jump, so that the stack maps only have to move.
 */
final class MethodBody {
    static final int NOP = 0;
    static final int LOAD_THIS = 42;
    static final int DUP = 89;
    static final int DUP_TWO = 92;
    static final int INVOKE_VIRTUAL = 182;
    static final int INVOKE_SPECIAL = 183;
    static final int INVOKE_STATIC = 184;
    static final int INVOKE_INTERFACE = 185;
    static final int NEW = 187;
    static final int WIDE = 196;

    private static final int TABLE_SWITCH = 170;
    private static final int LOOKUP_SWITCH = 171;
    private static final int INCREMENT = 132;
    private static final int HEADER = 8;
    private static final int CALL_BYTES = 4;
    private static final byte[] NOTHING = {};
    /** The length of each instruction, by opcode. Switches and `wide` are worked out. */
    private static final String LENGTHS = "1111111111111111" + "2323322222111111" + "1111111111111111"
            + "1111112222211111" + "1111111111111111" + "1111111111111111" + "1111111111111111" + "1111111111111111"
            + "1111311111111111" + "1111111113333333" + "3333333332001111" + "1133333335532311" + "3311043355";

    /** The method's name and descriptor. */
    final String signature;
    /** Where in its class file it lies. */
    final int place;
    /** Where each instruction starts. */
    final List<Integer> instructions = new ArrayList<>();

    private final ClassFile file;
    private final ByteBuffer whole;
    private final ByteBuffer code;
    private final Map<Integer, byte[]> before = new HashMap<>();
    private final Map<Integer, byte[]> after = new HashMap<>();
    private int added;
    private int[] moved;

    /** A local variable, which has a value from the instruction at `start` up to that at `end`. */
    record Variable(int start, int end, String name, String descriptor, int slot) {}

    MethodBody(ClassFile file, String signature, int place, ByteBuffer attribute) {
        this.file = file;
        this.signature = signature;
        this.place = place;
        whole = attribute;
        code = attribute.slice(HEADER, attribute.getInt(4));
        for (int at = 0; at < code.limit(); at += length(at)) {
            instructions.add(at);
        }
    }

    int opcode(int at) {
        return code.get(at) & 0xFF;
    }

    int operand(int at) {
        return code.getChar(at + 1);
    }

    void replace(int at, int opcode, int operand) {
        code.put(at, (byte) opcode).putChar(at + 1, (char) operand);
    }

    /** Whether another call can be put in, without the method outgrowing the reach of a jump. */
    boolean hasRoom() {
        return code.limit() + added < Short.MAX_VALUE - CALL_BYTES;
    }

    /** Inserts a call of a static method. `opcode` is a one-byte instruction that fetches its arguments. */
    void callBefore(int at, int opcode, ClassFile.Call method) {
        insert(before, at, call(opcode, method));
    }

    void callAfter(int at, int opcode, ClassFile.Call method) {
        insert(after, at, call(opcode, method));
    }

    /** Inserts instructions that make no jump, and need at most four more places on the stack. */
    void insertBefore(int at, byte[] instructions) {
        insert(before, at, instructions);
    }

    private byte[] call(int opcode, ClassFile.Call method) {
        return ByteBuffer.allocate(CALL_BYTES).putInt(opcode << 24 | INVOKE_STATIC << 16 | file.addCall(method)).array();
    }

    private void insert(Map<Integer, byte[]> side, int at, byte[] instructions) {
        int padded = (instructions.length + 3) & ~3;
        if (code.limit() + added + padded < Short.MAX_VALUE) {
            side.put(at, Arrays.copyOf(instructions, padded));
            added += padded;
        }
    }

    /** Returns the line of source that begins at each instruction, where one does. */
    Map<Integer, Integer> lines() {
        Map<Integer, Integer> lines = new HashMap<>();
        for (ByteBuffer rows = rowsOf("LineNumberTable"); rows.hasRemaining(); ) {
            lines.put((int) rows.getChar(), (int) rows.getChar());
        }
        return lines;
    }

    /** Returns the local variables, in the order of their slots. */
    List<Variable> variables() {
        List<Variable> found = new ArrayList<>();
        for (ByteBuffer rows = rowsOf("LocalVariableTable"); rows.hasRemaining(); ) {
            int start = rows.getChar();
            Variable one = new Variable(start, start + rows.getChar(), file.text(rows.getChar()),
                    file.text(rows.getChar()), rows.getChar());
            int place = found.size();
            while (place > 0 && found.get(place - 1).slot > one.slot) {
                place--;
            }
            found.add(place, one);
        }
        return found;
    }

    private ByteBuffer rowsOf(String table) {
        int at = HEADER + code.limit();
        at += 2 + 8 * whole.getChar(at) + 2;
        for (; at < whole.limit(); at += 6 + whole.getInt(at + 2)) {
            if (file.text(whole.getChar(at)).equals(table)) {
                return whole.slice(at + 8, whole.getInt(at + 2) - 2);
            }
        }
        return ByteBuffer.allocate(0);
    }

    /** Where each `catch` starts, by the class that it catches. */
    Map<Integer, String> handlers() {
        Map<Integer, String> handlers = new HashMap<>();
        int table = HEADER + code.limit();
        for (int row = table + 2; row < table + 2 + 8 * whole.getChar(table); row += 8) {
            if (whole.getChar(row + 6) != 0) {
                handlers.put((int) whole.getChar(row + 4), file.className(whole.getChar(row + 6)));
            }
        }
        return handlers;
    }

    private int length(int at) {
        int operands = (at + 4) & ~3;
        return switch (opcode(at)) {
            case TABLE_SWITCH -> operands - at + 12 + 4 * (code.getInt(operands + 8) - code.getInt(operands + 4) + 1);
            case LOOKUP_SWITCH -> operands - at + 8 + 8 * code.getInt(operands + 4);
            case WIDE -> opcode(at + 1) == INCREMENT ? 6 : 4;
            default -> LENGTHS.charAt(opcode(at)) - '0';
        };
    }

    byte[] toBytes() {
        ByteBuffer in = whole.duplicate();
        ByteBuffer out = ByteBuffer.allocate(3 * in.limit() + added + 16);
        if (added == 0) {
            return Arrays.copyOf(out.put(in).array(), out.position());
        }
        moved = new int[code.limit() + 1];
        for (int at : instructions) {
            moved[at + length(at)] = moved[at] + inserted(before, at).length + length(at) + inserted(after, at).length;
        }
        out.putChar((char) (in.getChar() + 4)).putChar(in.getChar()).putInt(moved[code.limit()]);
        for (int at : instructions) {
            writeInstruction(at, out);
        }
        in.position(HEADER + code.limit());
        for (int rows = copy(in, out); rows > 0; rows--) {
            out.putChar(move(in.getChar())).putChar(move(in.getChar())).putChar(move(in.getChar()));
            copy(in, out);
        }
        for (int attributes = copy(in, out); attributes > 0; attributes--) {
            String name = file.text(copy(in, out));
            int length = in.getInt();
            int start = out.putInt(0).position();
            writeAttribute(name, in.slice(in.position(), length), out);
            out.putInt(start - Integer.BYTES, out.position() - start);
            in.position(in.position() + length);
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    private static byte[] inserted(Map<Integer, byte[]> side, int at) {
        return side.getOrDefault(at, NOTHING);
    }

    private char move(int at) {
        return (char) moved[at];
    }

    private static int copy(ByteBuffer in, ByteBuffer out) {
        char value = in.getChar();
        out.putChar(value);
        return value;
    }

    private void writeInstruction(int at, ByteBuffer out) {
        out.put(inserted(before, at));
        int start = out.position();
        int from = start - HEADER;
        int opcode = opcode(at);
        out.put(code.slice(at, length(at)));
        if (opcode >= 153 && opcode <= 168 || opcode == 198 || opcode == 199) { // Conditions, goto and jsr.
            out.putShort(start + 1, (short) (moved[at + code.getShort(at + 1)] - from));
        } else if (opcode == 200 || opcode == 201) { // The long goto and jsr.
            out.putInt(start + 1, moved[at + code.getInt(at + 1)] - from);
        } else if (opcode == TABLE_SWITCH || opcode == LOOKUP_SWITCH) {
            int operands = ((at + 4) & ~3) - at;
            int step = opcode == TABLE_SWITCH ? 4 : 8;
            for (int jump = operands; jump < length(at); jump += jump == operands ? 12 : step) {
                out.putInt(start + jump, moved[at + code.getInt(at + jump)] - from);
            }
        }
        out.put(inserted(after, at));
    }

    private void writeAttribute(String name, ByteBuffer in, ByteBuffer out) {
        switch (name) {
            case "LineNumberTable" -> {
                for (int rows = copy(in, out); rows > 0; rows--) {
                    out.putChar(move(in.getChar())).putChar(in.getChar());
                }
            }
            case "LocalVariableTable", "LocalVariableTypeTable" -> {
                for (int rows = copy(in, out); rows > 0; rows--) {
                    int start = in.getChar();
                    out.putChar(move(start)).putChar((char) (moved[start + in.getChar()] - moved[start]));
                    out.putInt(in.getInt()).putChar(in.getChar());
                }
            }
            case "StackMapTable" -> writeStackMaps(in, out);
            default -> out.put(in);
        }
    }

    /** Writes the stack maps (JVMS 4.7.4), each in its long form, since a short one has no room for more distance. */
    private void writeStackMaps(ByteBuffer in, ByteBuffer out) {
        int at = -1;
        for (int frames = copy(in, out); frames > 0; frames--) {
            int kind = in.get() & 0xFF;
            int last = at < 0 ? -1 : moved[at];
            at += 1 + (kind < 128 ? kind % 64 : in.getChar());
            kind = kind < 64 ? 251 : kind < 128 ? 247 : kind;
            out.put((byte) kind).putChar((char) (moved[at] - last - 1));
            if (kind == 255) {
                writeTypes(copy(in, out), in, out);
                writeTypes(copy(in, out), in, out);
            } else {
                writeTypes(kind == 247 ? 1 : kind - 251, in, out);
            }
        }
    }

    private void writeTypes(int count, ByteBuffer in, ByteBuffer out) {
        for (; count > 0; count--) {
            byte tag = in.get();
            out.put(tag);
            if (tag == 7) { // A class.
                copy(in, out);
            } else if (tag == 8) { // What a `new` has made, before its constructor runs.
                int made = in.getChar();
                out.putChar((char) (moved[made] + inserted(before, made).length));
            }
        }
    }
}
