package judge;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** The constant pool of a class file, which names every field and method that the class uses (JVMS 4.4). */
final class ClassFile {
    private static final int COUNT_AT = 8;
    private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, INTERFACE_METHOD = 11;
    private static final byte CHECKCAST = (byte) 0xc0;
    /** The bytes after each tag. Zero is for a tag that does not exist. */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    /** A field or a method, with the place in the file that says whose it is. */
    static final class Member {
        String owner;
        String name;
        /** Its descriptor, such as `[I`. */
        String type;
        int ownerAt;
    }

    final List<Member> members = new ArrayList<>();
    final List<String> texts = new ArrayList<>();
    /** The names of those that the class itself declares. */
    final List<String> methods = new ArrayList<>();
    private final ByteBuffer bytes;
    /** Where each constant begins, after its tag. */
    private final int[] places;
    private final int poolEnd;

    ClassFile(byte[] content) throws Doubt {
        bytes = ByteBuffer.wrap(content);
        places = new int[bytes.getChar(COUNT_AT)];
        int place = COUNT_AT + 2;
        for (int index = 1; index < places.length; index++) {
            int tag = content[place++];
            if (tag >= SIZES.length || SIZES[tag] == 0) throw new Doubt("its class files are of an unknown kind");
            places[index] = place;
            place += SIZES[tag] + (tag == TEXT ? bytes.getChar(place) : 0);
            if (tag == TEXT) texts.add(text(places[index]));
            if (tag == LONG || tag == DOUBLE) index++;
        }
        poolEnd = place;
        for (int start : places) {
            if (start > 0 && content[start - 1] >= FIELD && content[start - 1] <= INTERFACE_METHOD) {
                Member member = new Member();
                member.owner = text(follow(follow(start)));
                member.name = text(follow(follow(start + 2)));
                member.type = text(follow(follow(start + 2) + 2));
                member.ownerAt = start;
                members.add(member);
            }
        }
        int interfacesAt = poolEnd + 6;
        int methodsAt = readDeclarations(interfacesAt + 2 + 2 * bytes.getChar(interfacesAt), new ArrayList<>());
        readDeclarations(methodsAt, methods);
    }

    /** Adds the names in the table of fields or methods at `place`, and returns where it ends (JVMS 4.5, 4.6). */
    private int readDeclarations(int place, List<String> names) {
        int count = bytes.getChar(place);
        for (place += 2; count > 0; count--) {
            names.add(text(follow(place + 2)));
            int attributes = bytes.getChar(place + 6);
            for (place += 8; attributes > 0; attributes--) place += 6 + bytes.getInt(place + 2);
        }
        return place;
    }

    /** The types that its code casts to. Bytes that only look like a cast may add others. */
    List<String> castTypes() {
        List<String> types = new ArrayList<>();
        for (int place = poolEnd; place + 2 < bytes.capacity(); place++) {
            int index = bytes.getChar(place + 1);
            boolean namesClass = index < places.length && places[index] > 0 && bytes.get(places[index] - 1) == CLASS;
            if (bytes.get(place) == CHECKCAST && namesClass) types.add(text(follow(places[index])));
        }
        return types;
    }

    /** The place of the constant whose index is stored at `place`. */
    private int follow(int place) {
        return places[bytes.getChar(place)];
    }

    private String text(int place) {
        return new String(bytes.array(), place + 2, bytes.getChar(place), StandardCharsets.UTF_8);
    }

    /** The file, with each of the `chosen` members (`a/B.name`) looked up in the class `target` instead. */
    byte[] redirected(Set<String> chosen, String target) throws Doubt {
        int nameIndex = places.length, classIndex = nameIndex + 1;
        if (classIndex >= Character.MAX_VALUE) throw new Doubt("one of its classes has too many constants");
        byte[] name = target.getBytes(StandardCharsets.UTF_8);
        ByteBuffer copy = ByteBuffer.allocate(bytes.capacity() + name.length + 6);
        copy.put(Arrays.copyOf(bytes.array(), poolEnd));
        copy.put((byte) TEXT).putChar((char) name.length).put(name);
        copy.put((byte) CLASS).putChar((char) nameIndex);
        copy.put(bytes.array(), poolEnd, bytes.capacity() - poolEnd);
        copy.putChar(COUNT_AT, (char) (classIndex + 1));
        for (Member member : members) {
            if (chosen.contains(member.owner + "." + member.name)) copy.putChar(member.ownerAt, (char) classIndex);
        }
        return copy.array();
    }
}
