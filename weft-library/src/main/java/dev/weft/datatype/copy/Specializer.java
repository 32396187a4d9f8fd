package dev.weft.datatype.copy;

import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ConstantDescs;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Objects;

/// Makes private copies of a kernel class, each with its own constants.
///
/// The JIT compiler keeps one profile for each method, so a loop that has seen several kinds of
/// segment, or several widths, is compiled for all of them and runs many times slower. A hidden
/// class made from the same bytes has its own profile and its own `static final` fields: the
/// compiler then knows the exact segment classes, and drops each branch on a constant.
final class Specializer {
  /// The classes of segment, by kind. A mapped segment is a native one.
  private static final Class<?>[] SEGMENT_CLASSES = {
    MemorySegment.NULL.getClass(),
    MemorySegment.ofArray(new float[0]).getClass(),
    MemorySegment.ofArray(new double[0]).getClass(),
    MemorySegment.ofArray(new int[0]).getClass(),
    MemorySegment.ofArray(new byte[0]).getClass(),
    MemorySegment.ofArray(new long[0]).getClass(),
    MemorySegment.ofArray(new short[0]).getClass(),
    MemorySegment.ofArray(new char[0]).getClass(),
  };

  static final int KINDS = SEGMENT_CLASSES.length;

  private Specializer() {}

  static int kindOf(MemorySegment segment) {
    Class<?> actual = segment.getClass();
    for (int kind = 1; kind < KINDS && actual != SEGMENT_CLASSES[0]; kind++) {
      if (actual == SEGMENT_CLASSES[kind]) {
        return kind;
      }
    }
    return 0;
  }

  static Class<? extends MemorySegment> segmentClass(int kind) {
    return SEGMENT_CLASSES[kind].asSubclass(MemorySegment.class);
  }

  /// An instance of a new copy of `template`, whose initialiser gets `constants` from [#constants].
  static <T> T copyOf(Class<? extends T> template, Class<T> supertype, Object constants) {
    try (InputStream code =
        template.getResourceAsStream(template.getSimpleName().concat(".class"))) {
      byte[] bytes = Objects.requireNonNull(code, template.getName()).readAllBytes();
      var copy = MethodHandles.lookup().defineHiddenClassWithClassData(bytes, constants, true);
      return supertype.cast(copy.lookupClass().getDeclaredConstructor().newInstance());
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("cannot load a copy of " + template, e);
    }
  }

  static <T> T constants(MethodHandles.Lookup copy, Class<T> type) {
    try {
      return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, type);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("cannot read the constants of " + copy, e);
    }
  }
}
