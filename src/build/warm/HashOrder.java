package judge;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds a program that may depend on identity hash codes. A fresh JVM hands out the same ones each time, and a warm one
 * others, so a HashSet of enums, arrays or plain objects goes through them in another order.
 *
 * It errs on the safe side: it is enough that the program hashes anything, and keeps such an object in any collection.
 */
final class HashOrder {
    private static final Pattern HASHING_CLASS =
        Pattern.compile("java/util/(concurrent/Concurrent|Identity|Weak)?Hash(Map|Set|table)");
    private static final Set<String> HASHING_MEMBERS = Rules.words("deepHashCode groupingBy groupingByConcurrent hash"
        + " hashCode hashMapOf hashSetOf toConcurrentMap toHashSet toMap toSet");
    /** What these make is in an order that each JVM draws at random, whatever it holds. */
    private static final Set<String> SALTED = Rules.words("java/util/Map.copyOf java/util/Map.of"
        + " java/util/Map.ofEntries java/util/Set.copyOf java/util/Set.of java/util/stream/Collectors.toUnmodifiableMap"
        + " java/util/stream/Collectors.toUnmodifiableSet");
    /** The library's classes whose hash codes come from what they hold. */
    private static final Pattern VALUE = Pattern.compile("java/awt/.*|java/math/Big.*|kotlin/(Pair|Triple)"
        + "|java/lang/(Boolean|Byte|Character|Comparable|Double|Float|Integer|Long|Number|Short|String)"
        + "|java/util/(\\w*(List|Map|Set)(\\$\\w*Entry)?|Optional|Stack|Vector)");
    /** A bracket, the mark of an array, a class or a type variable (JVMS 4.7.9.1). */
    private static final Pattern SIGNATURE_PART = Pattern.compile("[<>\\[]|[LT][^<;:]+");

    private final Map<String, ClassFile> classes;

    private HashOrder(Map<String, ClassFile> classes) {
        this.classes = classes;
    }

    /** The program's classes, by names such as `a/b/C`. */
    static void check(Map<String, ClassFile> classes) throws Doubt {
        HashOrder order = new HashOrder(classes);
        boolean hashes = false, keepsIdentities = false;
        for (ClassFile file : classes.values()) {
            for (ClassFile.Member member : file.members) {
                order.checkCall(member);
                hashes |= HASHING_CLASS.matcher(member.owner).matches();
                hashes |= HASHING_MEMBERS.contains(member.name) && !member.owner.equals("java/lang/String");
            }
            for (String type : keptTypes(file)) keepsIdentities |= !order.isValue(type, new HashSet<>());
        }
        if (hashes && keepsIdentities) throw doubt("it may hash an enum, an array or an object with no hashCode");
    }

    private void checkCall(ClassFile.Member member) throws Doubt {
        boolean isOfObject = member.owner.equals("java/lang/Object") || classes.containsKey(member.owner);
        boolean isIdentity = member.name.equals("hashCode") && isOfObject && !isValue(member.owner, new HashSet<>());
        if (isIdentity || member.name.equals("identityHashCode") || SALTED.contains(member.owner + "." + member.name)) {
            throw doubt("it uses " + member.owner.replace('/', '.') + "." + member.name);
        }
    }

    private static Doubt doubt(String deed) {
        return new Doubt(deed + ", and a warm JVM has other hash codes than a fresh one");
    }

    /** What comes out of a collection is cast, and what goes into one is in a signature. An array starts with `[`. */
    private static Set<String> keptTypes(ClassFile file) {
        Set<String> types = new HashSet<>(file.castTypes());
        for (String text : file.texts) {
            if (!text.contains(">;")) continue;
            int depth = 0;
            for (Matcher part = SIGNATURE_PART.matcher(text); part.find(); ) {
                if (part.group().equals("<")) depth++;
                else if (part.group().equals(">")) depth--;
                else if (depth > 0 && !part.group().startsWith("T")) types.add(part.group().replaceFirst("^L", ""));
            }
        }
        return types;
    }

    /** One of the program's own classes is, if it has a hashCode and all its fields are. */
    private boolean isValue(String type, Set<String> seen) {
        ClassFile file = classes.get(type);
        if (file == null) return VALUE.matcher(type).matches();
        if (!seen.add(type)) return true;
        for (ClassFile.Member member : file.members) {
            boolean isOwnObject = member.owner.equals(type) && member.type.matches("[\\[L].*");
            if (isOwnObject && !isValue(member.type.replaceAll("^L|;$", ""), seen)) return false;
        }
        return file.methods.contains("hashCode");
    }
}
