package gradewright;

import gradewright.ClassFile.Call;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The rewriter that makes a class tell the Tracer of each line and each return, with the variables in scope. */
final class TraceCalls {
    private static final String TRACER = "gradewright/Tracer";
    private static final String STEP = "gradewright/Tracer$Step";
    private static final int LOAD_CONSTANT = 19;
    private static final int LOAD_INT = 21;
    private static final int RETURN_INT = 172;
    private static final int RETURN_NOTHING = 177;
    private static final int BRIDGE = 0x40;

    private final ClassFile file;
    private final MethodBody body;
    private final List<MethodBody.Variable> variables;
    private final ByteArrayOutputStream code = new ByteArrayOutputStream();

    private TraceCalls(ClassFile file, MethodBody body) {
        this.file = file;
        this.body = body;
        variables = body.variables();
    }

    static byte[] addedTo(byte[] bytes) {
        ClassFile file = new ClassFile(bytes);
        for (int index = 0; index < file.bodies.size(); index++) {
            if ((file.accessFlags.get(index) & BRIDGE) == 0) {
                new TraceCalls(file, file.bodies.get(index)).patch();
            }
        }
        return file.toBytes();
    }

    private void patch() {
        Map<Integer, Integer> lines = body.lines();
        // A constructor may not hand on `this` before it has called its parent's.
        boolean hasThis = !body.signature.startsWith("<init>");
        int unconstructed = 0;
        int line = 0;
        for (int at : body.instructions) {
            int opcode = body.opcode(at);
            code.reset();
            if (lines.containsKey(at)) {
                line = lines.get(at);
                report("line", line, at, hasThis);
            }
            if (opcode == RETURN_NOTHING) {
                report("end", line, at, hasThis);
            } else if (opcode >= RETURN_INT && opcode < RETURN_NOTHING) {
                String type = erased(body.signature.substring(body.signature.indexOf(')') + 1));
                code.write(type.equals("J") || type.equals("D") ? MethodBody.DUP_TWO : MethodBody.DUP);
                write(MethodBody.INVOKE_STATIC, file.addCall(new Call(TRACER, "returns", "(" + type + ")V")));
                report("return", line, at, hasThis);
            } else if (opcode == MethodBody.NEW) {
                unconstructed++;
            } else if (opcode == MethodBody.INVOKE_SPECIAL && file.call(body.operand(at)).name().equals("<init>")) {
                hasThis |= unconstructed-- == 0;
            }
            if (code.size() > 0) {
                body.insertBefore(at, code.toByteArray());
            }
        }
    }

    /** Writes `Tracer.at("kind class line method variable...").with(variable)...done()`. */
    private void report(String kind, int line, int at, boolean hasThis) {
        String method = body.signature.substring(0, body.signature.indexOf('('));
        StringBuilder site = new StringBuilder(kind + " " + file.name().replace('/', '.') + " " + line + " " + method);
        List<MethodBody.Variable> live = new ArrayList<>();
        for (MethodBody.Variable one : variables) {
            if (one.start() <= at && at < one.end() && (hasThis || !one.name().equals("this"))) {
                live.add(one);
                site.append(' ').append(one.name());
            }
        }
        write(LOAD_CONSTANT, file.addString(site.toString()));
        write(MethodBody.INVOKE_STATIC, file.addCall(new Call(TRACER, "at", "(Ljava/lang/String;)L" + STEP + ";")));
        for (MethodBody.Variable one : live) {
            String type = erased(one.descriptor());
            code.write(MethodBody.WIDE);
            write(LOAD_INT + Math.max(0, "IJFDL".indexOf(type.charAt(0))), one.slot());
            write(MethodBody.INVOKE_VIRTUAL, file.addCall(new Call(STEP, "with", "(" + type + ")L" + STEP + ";")));
        }
        write(MethodBody.INVOKE_VIRTUAL, file.addCall(new Call(STEP, "done", "()V")));
    }

    private static String erased(String type) {
        return type.length() > 1 ? "Ljava/lang/Object;" : type.equals("B") || type.equals("S") ? "I" : type;
    }

    private void write(int opcode, int operand) {
        code.write(opcode);
        code.write(operand >> 8);
        code.write(operand);
    }
}
