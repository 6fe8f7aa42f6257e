package judge;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** A program's classes. Each run has a loader of its own, and so its own static fields. */
final class Program {
    private static final String SUFFIX = ".class";
    /** Kotlin's library is loaded once, but for this package, where `readLine` keeps what it has read ahead. */
    private static final String KOTLIN_IO = "kotlin/io/";

    /** By names such as `a/b/C`. */
    private final Map<String, byte[]> classes;
    private final String mainClass;
    private final ClassLoader library;

    private Program(Map<String, byte[]> classes, String mainClass, ClassLoader library) throws Doubt {
        this.classes = classes;
        this.mainClass = mainClass;
        this.library = library;
        Map<String, ClassFile> files = new HashMap<>();
        for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
            if (!entry.getKey().startsWith(KOTLIN_IO)) {
                ClassFile file = new ClassFile(entry.getValue());
                Rules.check(file, classes.keySet());
                entry.setValue(file.redirected(Run.STAND_INS, "judge/Run"));
                files.put(entry.getKey(), file);
            }
        }
        HashOrder.check(files);
    }

    static Program inFolder(String folder, String mainClass) throws IOException, Doubt {
        Map<String, byte[]> classes = new HashMap<>();
        Path root = Paths.get(folder);
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.toArray(Path[]::new)) {
                String name = root.relativize(path).toString();
                if (name.endsWith(SUFFIX)) classes.put(withoutSuffix(name), Files.readAllBytes(path));
            }
        }
        return new Program(classes, mainClass, ClassLoader.getSystemClassLoader());
    }

    static Program inJar(String path) throws IOException, Doubt {
        Map<String, byte[]> classes = new HashMap<>();
        try (JarFile jar = new JarFile(path)) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName();
                boolean isLibrary = name.startsWith("kotlin/") || name.startsWith("META-INF/");
                if (name.endsWith(SUFFIX) && (!isLibrary || name.startsWith(KOTLIN_IO))) {
                    byte[] bytes = new byte[(int) entry.getSize()];
                    new DataInputStream(jar.getInputStream(entry)).readFully(bytes);
                    classes.put(withoutSuffix(name), bytes);
                }
            }
            String mainClass = jar.getManifest().getMainAttributes().getValue("Main-Class");
            if (mainClass == null) throw new Doubt("it has no main class");
            return new Program(classes, mainClass, new URLClassLoader(new URL[] {new File(path).toURI().toURL()}));
        }
    }

    private static String withoutSuffix(String name) {
        return name.substring(0, name.length() - SUFFIX.length());
    }

    /** `main`, in classes that have never run. Their initialisers run when it is called. */
    Method freshMain() throws ClassNotFoundException, Doubt {
        try {
            Method main = new Loader().loadClass(mainClass).getMethod("main", String[].class);
            if (Modifier.isStatic(main.getModifiers()) && main.getReturnType() == void.class) {
                main.setAccessible(true);
                return main;
            }
        } catch (NoSuchMethodException missing) {
            // Newer JVMs start other kinds of `main` too.
        }
        throw new Doubt("it has no `public static void main(String[])`");
    }

    private final class Loader extends ClassLoader {
        Loader() {
            super(library);
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
            byte[] bytes = classes.get(name.replace('.', '/'));
            if (bytes == null) return library.loadClass(name);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }
}
