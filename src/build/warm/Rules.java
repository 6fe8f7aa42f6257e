package judge;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** The parts of the library that a program may use in a warm JVM: those with no state, or none that Shared misses. */
final class Rules {
    private static final Set<String> PACKAGES = words("java/awt/geom java/io java/lang java/lang/runtime java/math"
        + " java/nio java/nio/channels java/nio/charset java/nio/file java/security java/text java/time"
        + " java/time/format java/time/temporal java/util java/util/concurrent java/util/concurrent/atomic"
        + " java/util/concurrent/locks java/util/function java/util/random java/util/regex java/util/stream");
    /** Classes of other packages. Lambdas and `+` on strings are compiled to the factories. */
    private static final Set<String> OTHER_CLASSES = words("java/awt/Point java/lang/reflect/Array"
        + " java/lang/invoke/LambdaMetafactory java/lang/invoke/StringConcatFactory");
    private static final Set<String> REFUSED_CLASSES = words("java/io/ObjectInputStream java/lang/ClassLoader"
        + " java/lang/IO java/lang/Module java/lang/ModuleLayer java/lang/ProcessBuilder java/lang/ProcessHandle"
        + " java/lang/SecurityManager java/lang/StackWalker java/lang/ThreadGroup java/security/Policy"
        + " java/security/Provider java/security/Security java/util/ResourceBundle java/util/ServiceLoader"
        + " java/util/TimeZone java/util/concurrent/ForkJoinPool");
    /** Of these classes, only the members below may be used. */
    private static final Set<String> GUARDED_CLASSES = words("java/lang/Class java/lang/Runtime java/lang/System");
    private static final Set<String> HARMLESS_MEMBERS = words("cast desiredAssertionStatus getCanonicalName"
        + " getComponentType getEnumConstants getName getSimpleName isArray isInstance"
        + " availableProcessors freeMemory gc getRuntime maxMemory totalMemory"
        + " arraycopy currentTimeMillis err exit getProperties getProperty getSecurityManager getenv"
        + " identityHashCode in lineSeparator nanoTime out setErr setIn setOut");
    /** These are refused in any class, since a subclass of the program's own inherits them. */
    private static final Set<String> REFUSED_MEMBERS =
        words("activeCount enumerate getAllStackTraces getContextClassLoader getThreadGroup intern threadId");
    /** A thread's number counts those of earlier inputs. */
    private static final Set<String> THREAD_NUMBERS = words("getId getName");

    static Set<String> words(String list) {
        return new HashSet<>(Arrays.asList(list.split(" ")));
    }

    static void check(ClassFile file, Set<String> ownClasses) throws Doubt {
        if (file.texts.contains("finalize")) {
            throw new Doubt("it has a finalizer, which could run during a later input");
        }
        for (ClassFile.Member member : file.members) {
            if (REFUSED_MEMBERS.contains(member.name) || !ownClasses.contains(member.owner) && !isHarmless(member)) {
                String name = member.owner.replace('/', '.') + (member.name.equals("<init>") ? "" : "." + member.name);
                throw new Doubt("it uses " + name + ", which a warm JVM cannot keep to one input");
            }
        }
    }

    private static boolean isHarmless(ClassFile.Member member) {
        String owner = member.owner;
        if (GUARDED_CLASSES.contains(owner)) return HARMLESS_MEMBERS.contains(member.name);
        if (owner.equals("java/lang/Thread")) return !THREAD_NUMBERS.contains(member.name);
        if (owner.startsWith("kotlin/")) return !owner.startsWith("kotlin/reflect/");
        if (owner.startsWith("[") || OTHER_CLASSES.contains(owner)) return true;
        String folder = owner.substring(0, Math.max(0, owner.lastIndexOf('/')));
        return PACKAGES.contains(folder) && !REFUSED_CLASSES.contains(owner);
    }
}
