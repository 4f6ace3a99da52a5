package gradewright;

import gradewright.ClassFile.Call;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A search for methods that call each other in a circle. Methods with one signature count as one. */
final class RecursionSearch {
    private RecursionSearch() {}

    static boolean isIn(Map<String, ClassFile> family) {
        Map<String, Set<String>> callees = new HashMap<>();
        for (ClassFile file : family.values()) {
            for (MethodBody body : file.bodies) {
                Set<String> called = callees.computeIfAbsent(key(file.name(), body.signature), none -> new HashSet<>());
                for (int at : body.instructions) {
                    boolean calls = body.opcode(at) >= MethodBody.INVOKE_VIRTUAL
                            && body.opcode(at) <= MethodBody.INVOKE_INTERFACE;
                    Call call = calls ? file.call(body.operand(at)) : null;
                    if (call != null && family.containsKey(call.owner())) {
                        called.add(key(call.owner(), call.name() + call.descriptor()));
                    }
                }
            }
        }
        // Methods that call none of the rest are taken away, until only circles are left.
        for (boolean shrank = true; shrank; ) {
            shrank = callees.values().removeIf(called -> Collections.disjoint(callees.keySet(), called));
        }
        return !callees.isEmpty();
    }

    private static String key(String owner, String signature) {
        return signature.startsWith("<init>") ? owner + signature : signature;
    }
}
