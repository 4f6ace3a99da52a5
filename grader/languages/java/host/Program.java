package gradewright;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The program that the grader has loaded: the student's classes, the course's jars, and their features. */
final class Program {
    /** Whether this host takes no shortcuts, because its runs are the verdict. */
    final boolean plain;
    final List<ZipFile> jars = new ArrayList<>();

    private final Map<String, byte[]> classes = new HashMap<>();
    private final Map<String, byte[]> fromJars = new HashMap<>();
    private final Map<String, byte[]> traced = new HashMap<>();
    private final Set<ProgramFeature> features = new HashSet<>();
    private final List<Object> stateful;

    Program(Map<String, Object> payload) throws IOException {
        plain = Boolean.TRUE.equals(payload.get("plain"));
        Map<String, Object> encoded = new HashMap<>(Json.map(payload.get("classes")));
        if (!plain && payload.containsKey("quick")) {
            encoded.putAll(Json.map(payload.get("quick")));
        }
        for (Map.Entry<String, Object> entry : encoded.entrySet()) {
            classes.put(entry.getKey(), Base64.getDecoder().decode((String) entry.getValue()));
        }
        stateful = Json.list(payload.getOrDefault("stateful", new ArrayList<>(classes.keySet())));
        for (ProgramFeature feature : ProgramFeature.values()) {
            if (Json.list(payload.getOrDefault("traits", List.of())).contains(feature.name())) {
                features.add(feature);
            }
        }
        for (Object path : Json.list(payload.getOrDefault("jars", List.of()))) {
            jars.add(new ZipFile((String) path));
        }
    }

    synchronized boolean has(ProgramFeature feature) {
        return features.contains(feature);
    }

    boolean owns(String name) {
        return classes.containsKey(name) && !name.startsWith("gradewright.");
    }

    boolean hasStaticState(String name) {
        return !owns(name) || stateful.contains(name);
    }

    /** Returns a class's bytes, or null if it is neither the student's nor in the course's jars. */
    synchronized byte[] classFile(String name) {
        if (owns(name)) {
            return classes.get(name);
        }
        if (!jars.isEmpty() && !fromJars.containsKey(name)) {
            fromJars.put(name, fromJar(name.replace('.', '/') + ".class"));
        }
        return fromJars.get(name);
    }

    synchronized byte[] tracedClassFile(String name) {
        if (!traced.containsKey(name)) {
            traced.put(name, TraceCalls.addedTo(classes.get(name)));
        }
        return traced.get(name);
    }

    private byte[] fromJar(String path) {
        for (ZipFile jar : jars) {
            ZipEntry entry = jar.getEntry(path);
            if (entry == null) {
                continue;
            }
            try (InputStream in = jar.getInputStream(entry)) {
                ClassFile file = new ClassFile(in.readAllBytes());
                Map<String, ClassFile> family = Map.of(file.name(), file);
                Set<ProgramFeature> found = ProgramFeature.of(family.values(), family);
                // Every run must get the same clock.
                found.removeAll(Set.of(ProgramFeature.REAL_PACE, ProgramFeature.REAL_DATE));
                features.addAll(found);
                Redirects.apply(file, family);
                return file.toBytes();
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }
        return null;
    }
}
